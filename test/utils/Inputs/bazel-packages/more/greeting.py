TEXT = "imported"

"""What gdb's own Python runs for `debugger.session`. Nothing else can import these."""

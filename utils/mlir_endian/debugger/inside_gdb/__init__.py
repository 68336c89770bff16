"""What gdb's own Python runs for `debugger.py`. Nothing else can import its modules."""

"""The nearest true statement to a false one."""

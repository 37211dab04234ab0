"""What each kind of line looks like. Every module here ends in a `format.Format`, or serves one."""

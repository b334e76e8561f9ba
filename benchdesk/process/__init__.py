"""Start, talk to, limit, measure and end a process tree."""

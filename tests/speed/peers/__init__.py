"""benchdesk beside hyperfine, BenchExec and ReBench. See docs/performance.md."""

"""A process that cleans up after a child whose owner was killed.

The child cannot do it: it may be deep in native code that never looks up. The guardian only
waits for the end of a pipe, which the system closes however the owner dies.
"""

import shutil
import sys


def main() -> None:
    leader, scratch = sys.argv[1:]
    sys.stdin.buffer.read()
    from benchdesk.process.tree import Tree  # late, for it is seldom needed and slow to import

    Tree(int(leader)).kill()
    shutil.rmtree(scratch, ignore_errors=True)

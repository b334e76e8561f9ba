"""The table that each speed benchmark prints."""

from benchdesk.cli.tables import show_table


def report(rows):
    """Each row is what was timed, its figure, that of its yardstick, and the highest ratio."""
    show_table(
        ("What", "Took", "Yardstick", "Took ", "Ratio", "Target", ""),
        [
            (
                what,
                f"{ours * 1000:,.2f} ms" if ours < 0.01 else f"{ours * 1000:,.0f} ms",
                yardstick,
                f"{theirs * 1000:,.2f} ms" if theirs < 0.01 else f"{theirs * 1000:,.0f} ms",
                f"{ours / theirs:.2f}",
                f"≤ {most:g}" if most else "",
                "" if not most else "met" if ours / theirs <= most else "MISSED",
            )
            for what, ours, yardstick, theirs, most in rows
        ],
        numbers=("Took", "Took ", "Ratio"),
    )

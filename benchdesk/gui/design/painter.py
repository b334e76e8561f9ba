"""How a line of the step list looks, and what lies where on it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from benchdesk.gui import theme
from benchdesk.gui.design.rows import Row, RowModel, Words, describe, sentence
from benchdesk.gui.running import Status, clock_text
from benchdesk.gui.table import Index
from benchdesk.plan.editing import is_loop
from benchdesk.plan.kinds import KINDS

if TYPE_CHECKING:
    from benchdesk.run.outline import Outline

MARGIN, INDENT, RIGHT_INDENT = 14, 22, 6
_RADIUS, _PADDING, _GAP = 8, 8, 6
_TINTS = 4
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


def inset(rect: QRect, depth: int) -> QRect:
    return rect.adjusted(MARGIN + depth * INDENT, 0, -MARGIN - depth * RIGHT_INDENT, 0)


class RowPainter(QStyledItemDelegate):
    def __init__(self, view: QWidget, model: RowModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model
        self.outline: Outline | None = None
        self.status: Status | None = None

    @property
    def height(self) -> int:
        return self._view.fontMetrics().height() + 24

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, self.height)

    def _bold(self) -> QFont:
        font = QFont(self._view.font())
        font.setWeight(QFont.Weight.DemiBold)
        return font

    def words(self, row: Row, rect: QRect) -> list[tuple[Words, QRect]]:
        """Each part of a step's sentence with its place. Slots shrink to fit."""
        assert row.step is not None
        card = inset(rect, len(row.tints))
        plain, bold = self._view.fontMetrics(), QFontMetrics(self._bold())
        parts = list(sentence(row.step, row.path, self.outline))
        widths = [
            plain.horizontalAdvance(part.text) + 2 * _PADDING + 2
            if part.field
            else (plain if place else bold).horizontalAdvance(part.text) + 2
            for place, part in enumerate(parts)
        ]
        x = card.left() + 38 + (0 if is_loop(row.step) else self._number_width())
        room = (
            card.right() - x - plain.horizontalAdvance(self._remark(row)) - 20 - _GAP * len(parts)
        )
        while sum(widths) > room and max(widths) > 70:
            widths[widths.index(max(widths))] = max(70, int(max(widths) * 0.92))
        placed = []
        for part, width in zip(parts, widths, strict=True):
            placed.append((part, QRect(x, card.top() + 8, width, card.height() - 16)))
            x += width + _GAP
        return placed

    def _number_width(self) -> int:
        return self._view.fontMetrics().horizontalAdvance("0" * len(str(len(self._model.rows)))) + 8

    def remedy_place(self, row: Row, rect: QRect) -> QRect:
        if row.problem is None or row.problem.remedy is None:
            return QRect()
        card = inset(rect, len(row.tints))
        width = min(self._view.fontMetrics().horizontalAdvance(row.problem.remedy.title) + 24, 240)
        return QRect(card.right() - width - 6, card.top() + 4, width, card.height() - 14)

    def _is_running(self, row: Row) -> bool:
        return self.status is not None and self.status.path == row.path

    def _remark(self, row: Row) -> str:
        assert row.step is not None
        if self.status and self._is_running(row):
            left = f" · {clock_text(self.status.left_s)} left" if self.status.left_s else ""
            return f"running for {self.status.step_s:.1f} s{left}"
        if row.step.disabled:
            return "disabled"
        kind = KINDS.get(row.step.kind)
        return "not timed" if kind and not kind.timed and not kind.loop else ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, rect = self._model.rows[index.row()], option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(rect)
        for depth, tint in enumerate(row.tints):
            closes = row.type == "end" and depth == len(row.tints) - 1
            band = inset(rect, depth).adjusted(0, -20, 0, -4 if closes else 20)
            _box(painter, band, f"loop{tint % _TINTS}")
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if row.step:
            self._step(painter, row, rect, selected)
        elif row.problem:
            self._problem(painter, row, rect, selected)
        else:
            line = inset(rect, len(row.tints)).adjusted(0, 2, 0, -8)
            lit = selected or bool(option.state & QStyle.StateFlag.State_MouseOver)
            if selected:
                _box(painter, line, "", "link")
            self._icon(painter, "add", line, 8, "link" if lit else "muted")
            self._text(
                painter, line.adjusted(32, 0, 0, 0), describe(row), "link" if lit else "muted"
            )
        painter.restore()

    def _step(self, painter: QPainter, row: Row, rect: QRect, selected: bool) -> None:
        assert row.step is not None
        card = inset(rect, len(row.tints)).adjusted(0, 2, 0, -2)
        loop, running = is_loop(row.step), self._is_running(row)
        if loop:
            _box(painter, card.adjusted(0, 0, 0, 20), f"loop{row.number % _TINTS}")
        else:
            _box(
                painter,
                card,
                "good_soft" if running else "surface",
                "good" if running else "border",
            )
        if selected:
            _box(painter, card, "", "accent" if self._view.hasFocus() else "muted", 2)
        painter.setOpacity(0.45 if row.off else 1)
        left = 0 if loop else self._number_width()
        if not loop:
            place = QRect(card.left(), card.top(), left + 4, card.height())
            painter.setPen(theme.colour("muted"))
            painter.drawText(place, _MIDDLE | Qt.AlignmentFlag.AlignRight, str(row.number))
        self._icon(
            painter, row.step.kind if row.step.kind in KINDS else "problem", card, left + 12, "link"
        )
        for number, (part, place) in enumerate(self.words(row, rect)):
            painter.setFont(self._view.font() if number else self._bold())
            if part.field:
                fill = "error_soft" if part.empty else "surface" if loop else "accent_soft"
                _box(painter, place, fill, radius=6)
                place = place.adjusted(_PADDING, 0, -_PADDING, 0)
            self._text(
                painter,
                place,
                part.text,
                "error" if part.empty else "link" if part.field else "text",
            )
        painter.setOpacity(1)
        painter.setFont(self._view.font())
        painter.setPen(theme.colour("good" if running else "muted"))
        painter.drawText(
            card.adjusted(0, 0, -12, 0), _MIDDLE | Qt.AlignmentFlag.AlignRight, self._remark(row)
        )

    def _problem(self, painter: QPainter, row: Row, rect: QRect, selected: bool) -> None:
        assert row.problem is not None
        ink = "error" if row.problem.error else "warning"
        card = inset(rect, len(row.tints)).adjusted(0, 0, 0, -6)
        _box(painter, card, f"{ink}_soft", ink if selected else "")
        self._icon(painter, "problem", card, 10, ink)
        remedy = self.remedy_place(row, rect)
        text = row.problem.message if row.problem.remedy else describe(row)
        self._text(painter, card.adjusted(36, 0, -remedy.width() - 14, 0), text, ink)
        if row.problem.remedy:
            _box(painter, remedy, "surface", "border", radius=6)
            self._text(painter, remedy.adjusted(11, 0, -8, 0), row.problem.remedy.title, "text")

    @staticmethod
    def _icon(painter: QPainter, name: str, line: QRect, x: int, tint: str) -> None:
        theme.icon(name, tint).paint(painter, QRect(line.left() + x, line.center().y() - 8, 18, 18))

    @staticmethod
    def _text(painter: QPainter, place: QRect, text: str, ink: str) -> None:
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width())
        painter.setPen(theme.colour(ink))
        painter.drawText(place, _MIDDLE | Qt.TextFlag.TextSingleLine, shown)


def _box(
    painter: QPainter, rect: QRect, fill: str, edge: str = "", width: int = 1, radius: int = _RADIUS
) -> None:
    painter.setBrush(theme.colour(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(theme.colour(edge), width) if edge else Qt.PenStyle.NoPen)
    half = width / 2 if edge else 0
    painter.drawRoundedRect(QRectF(rect).adjusted(half, half, -half, -half), radius, radius)

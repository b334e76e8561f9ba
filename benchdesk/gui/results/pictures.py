"""PDF and PNG, painted by Qt from a plot's SVG. No display is needed."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgRenderer

from benchdesk.export.svg import FONTS

_SVG_DPI, _PRINT_DPI = 96, 300


def _renderer(svg: str) -> QSvgRenderer:
    if not QGuiApplication.instance():  # which holds the fonts
        QGuiApplication(["benchdesk", "-platform", "offscreen"])
    # Qt would take a list of fonts for the name of one.
    return QSvgRenderer(QByteArray(svg.replace(FONTS, FONTS.partition(",")[0], 1).encode()))


def pdf(svg: str) -> bytes:
    renderer, buffer = _renderer(svg), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    inches = QSizeF(renderer.defaultSize()) / _SVG_DPI
    writer.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    writer.setCreator("benchdesk")
    with QPainter(writer) as painter:
        renderer.render(painter)
    return bytes(buffer.data().data())


def png(svg: str) -> bytes:
    renderer, buffer = _renderer(svg), QBuffer()
    image = QImage(renderer.defaultSize() * (_PRINT_DPI / _SVG_DPI), QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        renderer.render(painter)
    per_metre = round(_PRINT_DPI / 0.0254)
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


CONVERTERS: dict[str, Callable[[str], bytes]] = {"svg": str.encode, "pdf": pdf, "png": png}

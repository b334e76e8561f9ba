"""Questions to the user."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from benchdesk.gui.widgets import button, column, label, row, text_box
from benchdesk.paths import home


def settings() -> QSettings:
    return QSettings(str(home("window.ini")), QSettings.Format.IniFormat)


def ask(parent: QWidget, question: str, detail: str, *choices: str) -> str:
    """The choice that was made, or "" for Cancel. The first choice is the default."""
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, "benchdesk", f"{question}\n\n{detail}".strip(), parent=parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    last = box.addButton(
        QMessageBox.StandardButton.Cancel if choices else QMessageBox.StandardButton.Ok
    )
    box.setDefaultButton([*buttons, last][0])
    box.exec()
    box.deleteLater()
    return next(
        (c for c, each in zip(choices, buttons, strict=True) if each is box.clickedButton()), ""
    )


def complain(parent: QWidget, message: str) -> None:
    ask(parent, message[:3000], "")


def agree(parent: QWidget, title: str, introduction: str, text: str, verb: str) -> bool:
    """Show all of `text`, and go on only if the user then says so."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    box = text_box(title)
    box.setPlainText(text)
    cancel = button("Cancel", dialog.reject)
    cancel.setDefault(True)
    buttons = row(None, cancel, button(verb, dialog.accept, primary=True))
    dialog.setLayout(
        column(label(title, "title"), label(introduction, wrap=True), box, buttons, margin=16)
    )
    dialog.resize(680, 400)
    cancel.setFocus()
    agreed = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return agreed


def _start() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(
        settings().value("folder", documents if Path(documents).is_dir() else str(Path.home()))
    )


def _chosen(names: list[str]) -> list[Path]:
    paths = [Path(name) for name in names if name]
    if paths:
        settings().setValue("folder", str(paths[0].parent))
    return paths


def choose_files(parent: QWidget, title: str) -> list[Path]:
    return _chosen(QFileDialog.getOpenFileNames(parent, title, _start())[0])


def choose_file(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    return _chosen([QFileDialog.getOpenFileName(parent, title, _start(), kinds)[0]])


def choose_folder(parent: QWidget, title: str) -> list[Path]:
    return _chosen([QFileDialog.getExistingDirectory(parent, title, _start())])


def choose_target(parent: QWidget, title: str, name: str) -> Path | None:
    """Where to save. The dialog adds the suffix itself, so that it asks before overwriting."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, _start(), f"*{suffix}")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    paths = _chosen(dialog.selectedFiles()) if dialog.exec() else []
    dialog.deleteLater()
    return paths[0] if paths else None

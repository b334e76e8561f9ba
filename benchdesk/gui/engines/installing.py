"""The dialogs that install a preset, another version, or a build."""

import threading
from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from benchdesk.engines.install import installer
from benchdesk.engines.install.offers import Offer
from benchdesk.gui.task_dialog import TaskDialog
from benchdesk.plan.fields import Field, Values

Progress = Callable[[str], None]


def install_offer(parent: QWidget, offer: Offer) -> str:
    version = Field("version", "text", "Version", "Such as 0.4.11. The newest if left out.")

    def task(values: Values, progress: Progress, stop: threading.Event) -> str:
        wanted = "==".join(filter(None, (offer.name, version.read(values))))
        return installer.install(wanted, progress, stop).name

    title = (
        f"Add another version of {offer.title}" if offer.any_version else f"Install {offer.title}"
    )
    return TaskDialog(
        parent, title, offer.licence, [version] * offer.any_version, "Install", task
    ).ask()


def install_build(parent: QWidget) -> str:
    kinds = tuple(installer.buildable())
    fields = (
        Field("kind", "choice", "Kind", "owlapi is any reasoner for the OWL API.", "owlapi", kinds),
        Field("paths", "paths", "Files", "Jars, a folder of jars, a wheel, or a project's folder."),
        Field("repository", "text", "Git repository", "If the files are to come from one."),
        Field("commit", "text", "Commit", "Or a branch or a tag."),
        Field("command", "text", "Build command", "A line for the shell, run first."),
        Field("factory", "text", "Factory class", "Found for you, unless there are several."),
        Field("name", "text", "Name", "Made from the version if left out."),
    )

    def task(values: Values, progress: Progress, stop: threading.Event) -> str:
        build = installer.Build(**{field.name: field.read(values) for field in fields})
        return installer.install_build(build, progress, stop).name

    text = "The build is copied, so building again does not change the engine."
    return TaskDialog(
        parent, "Add jars, a local build or a commit", text, fields, "Add", task
    ).ask()

"""The Engines screen: every engine on the left, the chosen one on the right."""

from collections.abc import Callable
from itertools import count

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from benchdesk.engines import catalogue, reasoner_dat
from benchdesk.engines.install import installer
from benchdesk.engines.install.offers import OFFERS
from benchdesk.engines.kinds.registry import KINDS
from benchdesk.engines.model import Engine
from benchdesk.engines.session import Session
from benchdesk.errors import BenchdeskError
from benchdesk.gui import dialogs
from benchdesk.gui.background import Background
from benchdesk.gui.engine_list import EngineList
from benchdesk.gui.engines import access, installing
from benchdesk.gui.engines.details import EngineDetails
from benchdesk.gui.engines.server_box import ServerBox
from benchdesk.gui.running import Running
from benchdesk.gui.table import Table, Text
from benchdesk.gui.widgets import (
    button,
    clear,
    column,
    framed,
    label,
    offer,
    panel,
    row,
    say,
    split,
)
from benchdesk.plan.model import EngineRef
from benchdesk.run.selftest import Report


class EnginesScreen(QWidget):
    def __init__(self, engines: EngineList, running: Running) -> None:
        super().__init__()
        self._engines, self._running = engines, running
        self._versions: dict[str, str] = {}  # by all that defines an engine
        self.servers: dict[str, ServerBox] = {}
        self._detector = Background(self)
        self.list = Table("Engines")
        self.details = EngineDetails(engines)
        self.add = button("Add an engine", self._add_menu(), "add")
        self._trouble = label(role="error", wrap=True)
        left = framed(column(row(self.add, None), self._trouble, self.list, margin=12))
        right = panel(column(self.details, margin=18), "The chosen engine")
        self.setLayout(column(split("engines", (left, 430), (right, 760))))
        self.setFocusProxy(self.list)
        self._listing = False
        self._offered: object = None
        self.list.chosen.connect(self._choose_listed)
        self.details.stored.connect(self._relist)
        self.details.tested.connect(self._tested)
        running.started.connect(self._detector.cancel)
        self.choose("hermit")

    def _add_menu(self) -> QMenu:
        menu = QMenu()
        presets = menu.addMenu("From a preset")
        for name in catalogue.presets():
            offer(presets, name, self._draft, name, {"preset": name})
        versions = menu.addMenu("Another version of")
        for each in OFFERS.values():
            if each.any_version:
                offer(versions, f"{each.title}…", self._install, each.name)
        menu.addAction(
            "Jars, a local build or a commit…", lambda: self._added(installing.install_build(self))
        )
        menu.addAction("From ORE's reasoner.dat…", self._import)
        menu.addSeparator()
        for kind in KINDS.values():
            if kind.own_fields:
                offer(menu, kind.title, self._draft, kind.name, {"kind": kind.name})
        return menu

    def showEvent(self, event: QShowEvent) -> None:
        self._engines.reload()
        self._relist(self.details.stored_as or "")
        self._detect()

    def _detect(self) -> None:
        """Ask the libraries for their versions. What could be any program waits for Test."""
        waiting = (
            engine
            for engine in self._engines.ready.values()
            if _key(engine) not in self._versions
            and engine.kind.name in installer.buildable()
            and not installer.state(engine)
            and not engine.values.get("ssh")
        )
        if (engine := next(waiting, None)) is None or self._running.active or self._detector.busy:
            return

        def version() -> str:
            session = Session(engine, self._detector.stop, None)
            try:
                session.start()
            finally:
                session.close()
            return session.version

        def note(found: str) -> None:
            self._versions[_key(engine)] = found
            self._relist(self.details.stored_as or "")
            if self.isVisible():
                self._detect()

        self._detector.start(version, note)

    def _tested(self, engine: Engine, report: Report) -> None:
        self._versions[_key(engine)] = report.version
        self._relist(self.details.stored_as or "")

    def _cells(self, engine: Engine) -> list[Text]:
        state, server = installer.state(engine), self.servers.get(engine.name)
        status = Text("running", "good") if server and server.running else Text("ready")
        if state:
            status = Text(
                "not installed" if "install" in state else "needs setting up", "muted", state
            )
        remote = any(engine.values.get(name) for name in ("ssh", "url", "host"))
        version = self._versions.get(_key(engine), "")
        return [
            Text(engine.name),
            Text(version),
            Text("remote" if remote else "local", "muted"),
            status,
        ]

    def _relist(self, chosen: str) -> None:
        known = self._engines.ready | self._engines.known
        self._listing = True
        self.list.fill(("Engine", "Version", "Where", "Status"), list(known.values()), self._cells)
        if chosen in known:
            self.list.selectRow(list(known).index(chosen))
        self._listing = False
        say(self._trouble, self._engines.trouble)
        self._offer_buttons()

    def _choose_listed(self) -> None:
        if not self._listing:
            self.choose(self.list.current.name)

    def choose(self, name: str) -> None:
        name = name if name in self._engines.known else "hermit"
        own = next((ref for ref in self._engines.own if ref.name == name), None)
        self.details.display(own or EngineRef(name), own=own is not None)
        self._relist(name)

    def _offer_buttons(self) -> None:
        engine, name = self.details.engine, self.details.ref.name
        offers: dict[str, Callable[[], object]] = {}
        if engine:
            if name in OFFERS and not OFFERS[name].installed:
                offers["Install…"] = lambda: self._install(name)
            if engine.kind.name in OFFERS and OFFERS[engine.kind.name].any_version:
                offers["Add another version…"] = lambda: self._install(engine.kind.name)
            offers |= access.offers(self, self.details)
            offers["Duplicate"] = self._duplicate
        if not self._engines.trouble and installer.removable(name):
            offers["Uninstall" if name in catalogue.presets() else "Delete"] = self._delete
        if (engine, list(offers)) != self._offered:
            self._offered = (engine, list(offers))
            clear(self.details.buttons)
            for title, chosen in offers.items():
                self.details.buttons.addWidget(button(title, chosen))
        self._show_server(engine)

    def _show_server(self, engine: Engine | None) -> None:
        serves = engine is not None and engine.abilities.serves and not installer.state(engine)
        if engine and serves:
            if engine.name not in self.servers:
                box = self.servers[engine.name] = ServerBox(engine)
                box.changed.connect(lambda: self._relist(self.details.stored_as or ""))
                self.details.server_place.addWidget(box)
            self.servers[engine.name].engine = engine
        for name, box in self.servers.items():
            shown = name == self.details.ref.name and (serves or box.running)
            # One whose engine was renamed or deleted could not be stopped any more.
            if box.running and name not in self._engines.known:
                box.stop()
            box.setVisible(shown)

    def _draft(self, stem: str, values: dict[str, str | tuple[str, ...]]) -> None:
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if name not in self._engines.known)
        self.details.display(EngineRef(name, values), own=True, stored=False)
        self.details.store()
        self._relist(name)
        self.details.form.focus("name")

    def _duplicate(self) -> None:
        ref = self.details.ref
        self._draft(ref.name, dict(ref.values or {"preset": ref.name}))

    def _import(self) -> None:
        for file in dialogs.choose_file(self, "ORE's reasoner.dat"):
            try:
                ref = reasoner_dat.read(file)
            except BenchdeskError as error:
                dialogs.complain(self, str(error))
            else:
                self._draft(ref.name, dict(ref.values))

    def _install(self, name: str) -> None:
        if self._engines.is_free():
            self._added(installing.install_offer(self, OFFERS[name]))

    def _added(self, name: str) -> None:
        self._engines.reload()
        self.choose(name or self.details.ref.name)
        self._detect()

    def _delete(self) -> None:
        name = self.details.ref.name
        detail = "Runs that used it are kept. Benchmarks that name it will need another engine."
        if self._engines.is_free() and dialogs.ask(self, f"Remove {name}?", detail, "Remove"):
            try:
                installer.remove(name)
            except BenchdeskError as error:
                dialogs.complain(self, str(error))
            self._added(name)


def _key(engine: Engine) -> str:
    return repr((engine.kind.name, sorted(engine.values.items())))

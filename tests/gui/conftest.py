import pytest

from tests.gui.user import User


@pytest.fixture
def open_window(qtbot):
    users = []

    def opened(file=None):
        users.append(User(file))
        return users[-1]

    yield opened
    for each in users:
        each.leave()


@pytest.fixture
def user(open_window):
    return open_window()

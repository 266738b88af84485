import subprocess

import pytest

from tooljudge.conversations.base.errors import InputError
from tooljudge.conversations.suite.toolsources import sandbox
from tooljudge.conversations.suite.toolsources.sandbox import Sandbox
from tooljudge.conversations.worlds.changes import changes, compare
from tooljudge.runner.tools.contents import Contents


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "box").mkdir()
    (tmp_path / "box/a.txt").write_text("a\n")
    return tmp_path / "box"


def test_no_link_leads_out_of_a_copy(folder):
    (folder.parent / "private.txt").write_text("private")
    (folder / "out").symlink_to(folder.parent / "private.txt")
    (folder / "in").symlink_to(folder / "a.txt")
    (folder / "tooljudge.db").touch()
    with Sandbox(folder) as box:
        (box.path / "in").write_text("b")
        assert Contents(box.path).read() == {"a.txt": "b", "in": "(a link to a.txt)"}
    assert (folder / "a.txt").read_text() == "a\n" and not box.path.exists()


def test_only_whole_paths_are_rewritten(folder):
    with Sandbox(folder) as box:
        given = ["/sandbox/box/a.txt", f"cat {folder}", "/sandbox/boxes", "/old/sandbox/box"]
        assert box.inward(given) == [f"{box.path}/a.txt", f"cat {box.path}", *given[2:]]


def test_a_large_folder_and_a_git_worktree_are_refused(folder, monkeypatch):
    (folder / ".git").write_text("gitdir: ../main/.git/worktrees/box\n")
    with pytest.raises(InputError, match="Use a clone"):
        Sandbox(folder)
    monkeypatch.setattr(sandbox, "MAX_BYTES", 1)
    with pytest.raises(InputError, match="over the limit"):
        Sandbox(folder)


def test_commits_are_compared_by_their_messages_and_files(folder):
    def git(place, *commands):
        for command in commands:
            who = ("-c", "user.name=Ana", "-c", "user.email=ana@example.org")
            subprocess.run(["git", *who, *command.split()], cwd=place, check=True)

    def after(*commands):
        with Sandbox(folder) as box:
            contents = Contents(box.path)
            start = contents.read()
            git(box.path, *commands)
            return changes(start, contents.read())

    git(folder, "init -qb main", "add .", "commit -qm Start")
    (folder / "a.txt").write_text("b\n")
    (folder / "new.txt").write_text("new\n")
    expected = after("add a.txt", "commit -qm Fix")
    assert compare(expected, after("status -s", "commit -qam Fix --date=2020-01-01T00:00")) == []
    assert compare(expected, after("add .", "commit -qm fix")) == [
        '.git.heads/main.new commit 1.message is "fix", expected "Fix"',
        '.git.heads/main.new commit 1.files.new.txt was added unasked: "new"',
    ]
    assert compare(after("add a.txt"), after("checkout -qb side", "add a.txt"))

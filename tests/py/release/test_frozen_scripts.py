import sys

import pytest

from support.checkout import NEXT_VERSION, REPOSITORY, REWORKED


def test_nothing_released_has_been_edited():
    assert REPOSITORY.check_release() == ""


@pytest.mark.parametrize("kind", ["deploy", "revert", "verify"])
def test_a_released_script_edited_in_place_is_named(checkout, kind):
    checkout.edit(f"{kind}/{REWORKED}.sql", r";", "; ")
    assert checkout.check_release().startswith(f"{kind}/{REWORKED}.sql was changed after its release")


def test_a_deleted_script_is_named(checkout):
    (checkout.path / "revert/core/roles.sql").unlink()
    assert "revert/core/roles.sql was changed" in checkout.check_release()


@pytest.mark.parametrize(
    ("pattern", "replacement", "complaint"),
    [
        (r"^(core/roles .*)$", r"\1!", "sqitch.plan was changed after its release (plan core/roles@"),
        (r"^core/pgmq .*\n", "", "has left sqitch.plan"),
        (r"^(core/roles .*\n)(core/pgmq .*\n)", r"\2\1", "have changed order"),
        (r"^core/roles( .*\n)", r"\g<0>core/late\1", "add changes at the end"),
        (rf"^@v{NEXT_VERSION} .*\n", "", "has left sqitch.plan"),
    ],
    ids=["note", "removal", "order", "insertion", "tag removed"],
)
def test_the_released_part_of_the_plan_is_frozen(checkout, pattern, replacement, complaint):
    checkout.edit("sqitch.plan", pattern, replacement)
    assert complaint in checkout.check_release()


def test_a_rework_frees_the_script_and_freezes_its_copy(checkout):
    earlier_copies = set(checkout.path.glob("released/deploy/*/*.sql"))
    checkout.rework()
    checkout.add("ops/new", "select 1;")
    assert checkout.check_release() == ""

    [copy] = set(checkout.path.glob("released/deploy/*/*.sql")) - earlier_copies
    checkout.edit(copy, r";", "; ")
    assert checkout.check_release().startswith(f"{copy.relative_to(checkout.path)} was changed")


def test_the_next_release_freezes_the_rework_which_can_then_be_reworked_again(checkout):
    checkout.rework()
    checkout.release("999.1.0")
    checkout.release("999.1.1")
    frozen = checkout.copy(checkout.path.with_name("frozen"))
    frozen.edit(f"deploy/{REWORKED}.sql", "Reworked", "Edited")
    assert f"(deploy {REWORKED}@v999.1.0)" in frozen.check_release()

    checkout.rework("select 2;")
    assert checkout.check_release() == ""


def test_a_release_cannot_launder_an_edit(checkout):
    checkout.edit(f"deploy/{REWORKED}.sql", r";", "; ")
    with pytest.raises(AssertionError, match="was changed after its release"):
        checkout.release("999.1.0")


def test_a_release_needs_a_new_version_with_a_changelog_entry(checkout):
    assert "already released" in checkout.run(sys.executable, "scripts/release.py", "tag").stderr
    checkout.edit("pyproject.toml", r"^version = .*", 'version = "999.1.0"')
    assert "no heading `## 999.1.0`" in checkout.run(sys.executable, "scripts/release.py", "tag").stderr

"""The macOS code and its fakes, against what PyObjC has generated from Apple's headers.

That holds every constant, but only the selectors that Python needs help with: those with a BOOL, a
block or a pointer, initialisers, and those of protocols. A Mac checks the rest, in test_process.py.
"""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

from tests.desktop.macos.fake_mac import FRAMEWORKS
from tests.needs import missing

ROOT = Path(__file__).parents[3]
WHEELS = ROOT / "build/wheels/macos"
NAMES = {
    "AppKit": "AppKit",
    "Foundation": "Foundation",
    "Quartz": "Quartz",
    "UN": "UserNotifications",
}


@pytest.fixture(scope="module")
def metadata():
    """Each framework's Python files, as text: they cannot be imported here."""
    if not WHEELS.is_dir():
        missing("PyObjC's wheels, which .ci/other-systems unpacks")
    return {
        name: "".join(file.read_text("utf-8") for file in (WHEELS / name).rglob("*.py"))
        for name in NAMES.values()
    }


@pytest.fixture(scope="module")
def selectors(metadata):
    text = "".join(metadata.values())
    found = re.findall(r'b"([a-z][\w:]*)"|^\s+"([a-z]\w*_)",?$', text, re.MULTILINE)
    return {(colons or underscores).replace(":", "_") for colons, underscores in found}


def is_for_macos(file):
    return "macos" in file.relative_to(ROOT).with_suffix("").parts


@cache
def nodes(kind, folder="traynotify"):
    files = [file for file in (ROOT / folder).rglob("*.py") if is_for_macos(file)]
    trees = [ast.parse(file.read_text("utf-8")) for file in files]
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


def fakes():
    """The fake classes, which a Mac compares with the real ones."""
    members = [item for framework in NAMES.values() for item in FRAMEWORKS[framework].items()]
    return {name: fake for name, fake in members if isinstance(fake, type)}


def is_selector(name):
    return bool(re.fullmatch(r"[a-z]\w*_", name))


def messages():
    calls = [call for call in nodes(ast.Call) if isinstance(call.func, ast.Attribute)]
    return [(call.func.attr, call.args) for call in calls if is_selector(call.func.attr)]


def test_each_constant_function_and_class_exists(metadata):
    words = {name: set(re.findall(r"\w+", text)) for name, text in metadata.items()}
    used = {
        (NAMES[node.value.id], node.attr)
        for node in nodes(ast.Attribute)
        if isinstance(node.value, ast.Name) and node.value.id in NAMES
    }
    assert len(used) > 40
    unlisted = {name for framework, name in used if name not in words[framework]}
    assert unlisted - fakes().keys() == set()  # a class with only plain selectors is not listed


def test_the_fakes_numbers_are_the_real_ones(metadata):
    numbers = re.findall(r"\b(\w+)(?:@| = )(-?\d+|0x\w+)(?=[$\n])", "".join(metadata.values()))
    real = {name: int(number, 0) for name, number in numbers}
    fake = {
        name: value
        for framework in metadata
        for name, value in FRAMEWORKS[framework].items()
        if isinstance(value, int)
    }
    assert fake == {name: real.get(name) for name in fake}


def test_each_message_has_an_argument_for_each_colon():
    for name, arguments in messages():
        if not any(isinstance(each, ast.Starred) for each in arguments):
            assert name.count("_") == len(arguments), name


def test_each_selector_with_a_bool_or_a_block_exists(selectors):
    listed = {
        name
        for name, arguments in messages()
        if any(isinstance(getattr(each, "value", None), bool) for each in arguments)
    }
    listed |= {node.attr for node in nodes(ast.Attribute) if node.attr.endswith("Handler_")}
    assert len(listed) > 10
    assert listed - selectors == set()


def test_each_delegate_method_is_one_that_macos_calls(selectors):
    defined = {node.name for node in nodes(ast.FunctionDef) if is_selector(node.name)}
    assert defined - selectors == {"fire_", "handleQuit_withReply_"}  # we name these to macOS


def test_each_other_selector_is_on_a_fake_that_a_mac_compares_with_the_real_class(selectors):
    faked = {name for fake in fakes().values() for name in dir(fake)}
    attributes = nodes(ast.Attribute, "traynotify/desktop")
    used = {node.attr for node in attributes if is_selector(node.attr)}
    # That one is from a framework that the code loads itself.
    assert used - selectors - faked == {"statusForLegacyURL_"}

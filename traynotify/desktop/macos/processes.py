"""Which apps keep the display awake or record sound. Neither question needs a permission."""

import ctypes
import os
from ctypes import POINTER, c_int, c_int32, c_uint32, c_void_p
from functools import cache
from typing import Any

import Foundation
import objc

_FRAMEWORKS = "/System/Library/Frameworks"
_DISPLAY_ASSERTIONS = {"PreventUserIdleDisplaySleep", "NoDisplaySleepAssertion"}
_MAX_PATH_BYTES = 4096  # PROC_PIDPATHINFO_MAXSIZE

# Core Audio's names for these are in the comments, less their common start.
_AUDIO_SYSTEM = 1  # kAudioObjectSystemObject
_PROCESSES = b"prs#"  # HardwarePropertyProcessObjectList
_IS_RECORDING = b"piri"  # ProcessPropertyIsRunningInput
_PROCESS_ID = b"ppid"  # ProcessPropertyPID
_DEVICES = b"dev#"  # HardwarePropertyDevices
_STREAMS = b"stm#"  # DevicePropertyStreams
_IS_RUNNING = b"gone"  # DevicePropertyDeviceIsRunningSomewhere
_GLOBAL, _INPUT, _OUTPUT = b"glob", b"inpt", b"outp"  # ObjectPropertyScope...
_Address = c_uint32 * 3  # AudioObjectPropertyAddress: selector, scope, element


def keeping_display_awake() -> list[int]:
    """By process id. Players, browsers and slide shows all tell macOS so while they play."""
    status, by_process = _copy_assertions()(None)
    if status:
        raise OSError(f"IOPMCopyAssertionsByProcess gave {status & 0xFFFFFFFF:#x}")
    return [
        int(pid)
        for pid, assertions in (by_process or {}).items()
        if any(
            assertion.get("AssertType") in _DISPLAY_ASSERTIONS and assertion.get("AssertLevel", 1)
            for assertion in assertions
        )
    ]


def recording() -> list[str]:
    """Before macOS 14.2 the apps are not known, and each microphone in use is an empty name."""
    if (processes := _audio_property(_AUDIO_SYSTEM, _PROCESSES)) is not None:
        return [
            app_name(pid)
            for process in processes
            if _audio_property(process, _IS_RECORDING) == [1]
            for pid in _audio_property(process, _PROCESS_ID) or ()
        ]
    if (devices := _audio_property(_AUDIO_SYSTEM, _DEVICES)) is None:
        raise OSError("Core Audio lists no devices")
    # A device that also plays is "running" for mere music, so only pure microphones count.
    return [
        ""
        for device in devices
        if _audio_property(device, _STREAMS, _INPUT)
        and not _audio_property(device, _STREAMS, _OUTPUT)
        and _audio_property(device, _IS_RUNNING) == [1]
    ]


def app_name(pid: int) -> str:
    """The outermost .app around a process, so that a browser's helper counts as the browser."""
    path = _program(pid)
    if ".xpc/" in path and ".app/" not in path:  # Safari records in a service of WebKit's
        path = _program(_client_of(pid)) or path
    parts = path.split("/")
    return next((part.removesuffix(".app") for part in parts if part.endswith(".app")), parts[-1])


def _program(pid: int) -> str:
    # Not psutil: `_client_of` needs libproc anyway.
    path = ctypes.create_string_buffer(_MAX_PATH_BYTES)
    _libproc().proc_pidpath(pid, path, _MAX_PATH_BYTES)
    return os.fsdecode(path.value)


def _client_of(service: int) -> int:
    """The process that a service works for. Apple does not document the call, so it may go."""
    responsible = getattr(_libproc(), "responsibility_get_pid_responsible_for_pid", None)
    return int(responsible(service)) if responsible else service


def _audio_property(thing: int, selector: bytes, scope: bytes = _GLOBAL) -> list[int] | None:
    """A property made of 32-bit numbers; None if the object lacks it, or has just gone."""
    audio = _core_audio()
    address = _Address(int.from_bytes(selector), int.from_bytes(scope), 0)
    size = c_uint32()
    if audio.AudioObjectGetPropertyDataSize(thing, address, 0, None, ctypes.byref(size)):
        return None
    if not size.value:
        return []
    data = (c_uint32 * (size.value // 4))()
    if audio.AudioObjectGetPropertyData(thing, address, 0, None, ctypes.byref(size), data):
        return None
    return list(data[: size.value // 4])


@cache
def _core_audio() -> ctypes.CDLL:
    audio = ctypes.CDLL(f"{_FRAMEWORKS}/CoreAudio.framework/CoreAudio")
    common: list[Any] = [c_uint32, POINTER(c_uint32), c_uint32, c_void_p, POINTER(c_uint32)]
    audio.AudioObjectGetPropertyDataSize.argtypes = common
    audio.AudioObjectGetPropertyDataSize.restype = c_int32
    audio.AudioObjectGetPropertyData.argtypes = [*common, c_void_p]
    audio.AudioObjectGetPropertyData.restype = c_int32
    return audio


@cache
def _libproc() -> ctypes.CDLL:
    library = ctypes.CDLL("/usr/lib/libproc.dylib")
    library.proc_pidpath.argtypes = [c_int, c_void_p, c_uint32]
    library.proc_pidpath.restype = c_int
    return library


@cache
def _copy_assertions() -> Any:
    name = "IOPMCopyAssertionsByProcess"
    # It returns a number, and puts in its one argument a dictionary that is then ours to free.
    description = name, b"io^@", "", {"arguments": {0: {"already_cfretained": True}}}
    functions: dict[str, Any] = {}
    iokit = Foundation.NSBundle.bundleWithPath_(f"{_FRAMEWORKS}/IOKit.framework")
    objc.loadBundleFunctions(iokit, functions, [description])
    return functions[name]

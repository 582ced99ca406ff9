"""A command and all that it starts, on Windows: a job object."""

import subprocess
import sys
import threading
from ctypes import c_void_p
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR, UINT
from typing import Any

from traynotify.desktop.windows.win32 import Function

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
TO_ASSIGN_AND_RESUME = 0x0001 | 0x0100 | 0x0800  # terminate, set quota, suspend and resume

_create_job = Function("kernel32.CreateJobObjectW", HANDLE, c_void_p, LPCWSTR, checked=True)
_open_process = Function("kernel32.OpenProcess", HANDLE, DWORD, BOOL, DWORD, checked=True)
_assign = Function("kernel32.AssignProcessToJobObject", BOOL, HANDLE, HANDLE, checked=True)
_resume = Function("ntdll.NtResumeProcess", LONG, HANDLE)  # Popen keeps no handle to the thread
_end_job = Function("kernel32.TerminateJobObject", BOOL, HANDLE, UINT)
_close = Function("kernel32.CloseHandle", BOOL, HANDLE)


class ProcessTree:
    def __init__(self, command: str, **options: Any) -> None:
        self._lock = threading.Lock()
        self._job = _create_job(None, None)
        try:
            # Suspended, so that it is in the job before it can start anything.
            flags = CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW
            self.process: subprocess.Popen[bytes] = subprocess.Popen(
                command, shell=True, creationflags=flags, **options
            )
            self._adopt()
        except BaseException:
            self.close()
            raise

    def _adopt(self) -> None:
        try:
            handle = _open_process(TO_ASSIGN_AND_RESUME, False, self.process.pid)
            try:
                _assign(self._job, handle)
                if status := _resume(handle):
                    raise OSError(f"NtResumeProcess failed with status {status:#x}")
            finally:
                _close(handle)
        except OSError:
            self.process.kill()
            self.process.communicate()
            raise

    def end(self) -> None:
        with self._lock:
            if self._job:
                _end_job(self._job, 1)

    def close(self) -> None:
        with self._lock:
            _close(self._job)
            self._job = None

import sys

import pytest

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows or Wine")

"""The entry point. The app and everyday commands start without loading the command line."""

import gc
import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if arguments == ["--child"]:
        from traynotify.app.child import serve

        serve()
        return
    if arguments == ["--launcher", "-Embedding"]:  # Windows' addition, for a click on a toast
        arguments.pop()
    if arguments == ["--card"]:
        from traynotify.desktop.card import process

        sys.exit(process.main())
    is_completing = "_TRAYNOTIFY_COMPLETE" in os.environ  # a shell asks with no arguments
    if arguments in ([], ["--at-login"], ["--launcher"]) and not is_completing:
        gc.disable()  # start-up makes no garbage worth the search; `launch` switches it on again
        from traynotify.cli.launch import launch

        sys.exit(launch(arguments))
    from traynotify.cli import shortcut

    try:
        if not is_completing and (code := shortcut.take(arguments)) is not None:
            sys.exit(code)
    except KeyboardInterrupt:
        sys.exit(130)
    from traynotify.store.paths import find_folders
    from traynotify.store.settings_file import speak_as_chosen

    speak_as_chosen(find_folders())  # before the commands' help is translated, on import
    from traynotify.cli.main import run

    sys.exit(run(arguments))


if __name__ == "__main__":
    main()

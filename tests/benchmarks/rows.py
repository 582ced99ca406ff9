"""What the benchmark times. The lines of a story run in order, and leave the home ready for it again.

Left out are the commands that wait for a person or a server, or change the system or erase the home.
`{id}` is the last drink's, and `{tomorrow}` and `{yesterday}` are dates.
"""

STORIES = [
    *(["--version"], ["--help"], ["status"], ["status --json"], ["why"], ["reset"]),
    *(["report"], ["report --week"], ["day"], ["day yesterday"], ["reminder list"]),
    *(["preview"], ["preview --days 7"], ["simulate scenario.json"], ["merge"]),
    *(["config get"], ["config path"], ["autostart status"], ["forward list"], ["phone status"]),
    *(["sleep status"], ["sleep week"], ["sleep shift status"]),
    *(["calendar list"], ["calendar show"], ["calendar show --days 365"]),
    ["drink", "drink --undo"],
    ["drink 330", "drinks", "drinks edit {id} 200", "drinks delete {id}"],
    ["remind", "snooze water", "done water"],
    ["pause 1h", "resume"],
    ["quiet on", "quiet off"],
    ["timer 20m tea", "timer list", "timer cancel tea"],
    ["break", "break skip"],
    ["config set snooze 7m", "config undo", "config set snooze 8m", "config unset snooze"],
    [
        *("reminder add pills --at 09:00", "reminder edit pills --at 10:00"),
        *("day tomorrow --skip pills", "day tomorrow --undo pills"),
        *("reminder disable pills", "reminder enable pills"),
        *(
            "reminder rename pills vitamins",
            "reminder rename vitamins pills",
            "reminder remove pills",
        ),
    ],
    [
        *("sleep setup --bedtime 23:00 --confirm", "sleep goodnight", "sleep cancel"),
        *("sleep shift preview --from 23:00 --to 22:00", "sleep off"),
    ],
    ["sleep edit {yesterday} --rested 4", "sleep show {yesterday}", "sleep delete {yesterday}"],
    [
        *("calendar add days days.ics --days-off", "calendar days days"),
        *("calendar untick days {tomorrow}", "calendar tick days {tomorrow}"),
        *("calendar refresh", "calendar remove days"),
    ],
    [
        *("config set tasks.folder ~/tasks", "tasks add milk", "tasks --all", "tasks done milk"),
        *("tasks archive", "config unset tasks.folder"),
    ],
    [
        *("check lint --config heartbeat.yaml", "check trust --yes --config heartbeat.yaml"),
        *("check", "check status", "check simulate", "check untrust"),
    ],
    ["export --format csv"],
    ["export -o backup.json", "import backup.json"],
]
NEED_THE_APP = {"remind", "timer", "break"}
"""With the app stopped, these are refused or mean nothing."""

PAGES = [
    *("today", "history", "history?by=month&back=1", "history?by=year&back=1"),
    *("history/day/{yesterday}", "history/import", "history/erase", "sleep"),
    *("sleep/night", "calendar", "checks", "phone", "settings", "settings/reminder", "welcome"),
]

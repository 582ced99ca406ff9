"""A bedtime plan as a staircase: one step for each stage, as high as its bedtime is late."""

import math

from traynotify.core.clock.localtime import DAY, HOUR, since_midnight, time_at
from traynotify.core.language import wording
from traynotify.core.language.parsing import parse_time
from traynotify.features.sleep.commands.plan import PlanData
from traynotify.i18n import _
from traynotify.window.charts import geometry
from traynotify.window.charts.geometry import PLOT_HEIGHT, Bar, Chart, Tick

MAX_LABELS = 8


def chart(outline: PlanData) -> Chart:
    origin, stages = since_midnight(parse_time(outline["from"])), outline["stages"]
    bedtimes = [parse_time(stage["bedtime"]) for stage in stages]
    # Unrolled around the origin, so that the stairs do not jump at midnight.
    hours = [
        (origin + (since_midnight(each) - origin + DAY / 2) % DAY - DAY / 2) / HOUR
        for each in bedtimes
    ]
    bottom = math.ceil(min(hours)) - 1
    steps = geometry.round_steps(max(hours) - bottom)
    down = [
        Tick(geometry.level(step, steps[-1]), wording.clock(time_at((bottom + step) * HOUR)))
        for step in steps
    ]
    result = Chart(
        title=_("Bedtime plan"),
        height=PLOT_HEIGHT,
        columns=[_("Stage"), _("Wind-down"), _("Bedtime")],
        down=down,
        horizontals=down,
    )
    current, count = outline.get("stage", 0), len(stages)
    for index, stage in enumerate(stages):
        number, bedtime = index + 1, wording.clock(bedtimes[index])
        style = "night" if number == current else "passed" if number < current else "ahead"
        y = geometry.level(hours[index] - bottom, steps[-1])
        result.bars.append(Bar(100 * index / count, 96 / count, y, PLOT_HEIGHT - y, style, bedtime))
        result.rows.append([str(number), wording.clock(parse_time(stage["wind_down"])), bedtime])
        if index % math.ceil(count / MAX_LABELS) == 0:
            result.across.append(Tick(geometry.middle(index, count), str(number)))
    return result

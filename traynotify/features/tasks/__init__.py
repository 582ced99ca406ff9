"""The user's task files: todo.md, daily.md, upcoming.md and ongoing.json.

Each format has a `parse` and edits that are plain functions of the file's text.
"""

TASK = "task"
"""The kind of its notices."""
MEMORY_FILE = "tasks.json"

"""No module imports itself by way of others: not in a function, nor under TYPE_CHECKING."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_import_circle():
    graph = grimp.build_graph("traynotify", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert "traynotify.app.child" in imports["traynotify.app.service"]  # one inside a function
    TopologicalSorter(imports).prepare()

"""The history is a set of facts, each with an id that is the same wherever it is read.

Each computer writes a file of its own for a month, and reads the union of everyone's. A correction
or a deletion is a later fact about the same id, so the order in which files arrive changes nothing.

`facts` has their shapes, `derived` what is worked out from them, `month` the files, and `record` the
way in. `plain` is the shape of an export and of format 1, and `copies` is what lies beside the files.
"""

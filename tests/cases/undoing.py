"""Short forms of the calls that the cases on changes and undo share."""


def edit(kerf, path, old, new):
    return kerf.ok("text_editor", command="str_replace", path=path, old_text=old, new_text=new)


def undo(kerf, path, **options):
    return kerf.ok("text_editor", command="undo_edit", path=path, **options)


def refused_undo(kerf, path, **options):
    return kerf.refused("text_editor", command="undo_edit", path=path, **options)

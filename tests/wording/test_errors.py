"""Errors are worded by a layer that their own module does not import."""

from support import python

from plsreport.errors import InputError


def test_an_error_is_worded_although_nothing_heavy_is_imported_until_then():
    code = (
        "import sys, plsreport.cli; from plsreport.errors import InputError\n"
        "print({'jinja2', 'numpy'} & set(sys.modules), InputError('no_templates', path='mine'))"
    )
    assert python("-c", code).stdout.startswith("set() The templates folder mine does not exist.")


def test_an_error_quotes_a_list_as_it_was_given():
    assert "['a', 'b']" in str(InputError("bad_step", "preprocess", value=["a", "b"]))

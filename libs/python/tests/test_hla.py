"""The vectors are those of fom/tests/codec.rs, whose types are in fom/tests/types.xml."""

import doctest

import pytest

from sandtable import hla

PAIR = hla.fixed_record(A=hla.HLAinteger32BE, B=hla.HLAoctet)
TWO_PAIRS = hla.fixed_array(PAIR, 2)
DOUBLES = hla.variable_array(hla.HLAfloat64BE)
MIXED = hla.fixed_record(A=hla.HLAoctet, B=hla.HLAboolean, C=hla.HLAfloat64BE)
CHOICE = hla.variant_record(hla.HLAoctet, {1: hla.HLAoctet, 2: None}, other=hla.HLAinteger32BE)


@pytest.mark.parametrize(
    ("data_type", "value", "digits"),
    [
        (hla.HLAinteger16BE, -2, "fffe"),
        (hla.HLAinteger32LE, -2, "feffffff"),
        (hla.HLAunsignedInteger64LE, 2**64 - 2, "feffffff ffffffff"),
        (hla.HLAoctetPairLE, 0x0102, "0201"),
        (hla.HLAfloat32BE, 1.0, "3f800000"),
        (hla.HLAfloat64LE, 1.0, "00000000 0000f03f"),
        (hla.HLAboolean, True, "00000001"),
        (hla.HLAASCIIstring, "ab", "00000002 6162"),
        (hla.HLAunicodeString, "ø𝄞", "00000003 00f8 d834 dd1e"),
        (hla.HLAopaqueData, b"ab", "00000002 6162"),
        (MIXED, {"A": 1, "B": True, "C": 1.0}, "01000000 00000001 3ff00000 00000000"),
        (TWO_PAIRS, [{"A": 1, "B": 9}, {"A": 2, "B": 9}], "00000001 09000000 00000002 09"),
        (DOUBLES, [1.0], "00000001 00000000 3ff00000 00000000"),
        (DOUBLES, [], "00000000"),
        (CHOICE, (1, 7), "01000000 07"),
        (CHOICE, (2, None), "02"),
        (CHOICE, (4, 7), "04000000 00000007"),
    ],
)
def test_layouts_are_those_of_the_rust_codec(data_type, value, digits):
    assert data_type.encode(value) == bytes.fromhex(digits)
    assert data_type.decode(bytes.fromhex(digits)) == value


def test_a_value_may_be_padded_to_its_own_boundary():
    assert PAIR.decode(bytes.fromhex("00000001 09000000")) == {"A": 1, "B": 9}


@pytest.mark.parametrize(
    ("data_type", "digits", "error"),
    [
        (TWO_PAIRS, "00000001 09000000 0000", r"\[1\].A, 4 bytes are needed at offset 8, with 2"),
        (hla.HLAoctet, "0100", "1 bytes are left over"),
        (PAIR, "00000001 09000001", "3 bytes are left over"),
        (DOUBLES, "7fffffff", r"at \[0\]"),
        (hla.HLAopaqueData, "7fffffff", "bytes are needed"),
        (hla.HLAunicodeString, "00000001 d834", "not valid UTF-16"),
    ],
)
def test_bad_bytes_are_an_error_with_a_path(data_type, digits, error):
    with pytest.raises(hla.EncodingError, match=error):
        data_type.decode(bytes.fromhex(digits))


@pytest.mark.parametrize(
    ("data_type", "value", "error"),
    [
        (TWO_PAIRS, [{"A": 1, "B": 9}, {"A": 2, "B": 256}], r"at \[1\].B, 256 does not fit"),
        (TWO_PAIRS, [], "0 elements are given, where 2 are needed"),
        (DOUBLES, 1.0, "not a list"),
        (PAIR, {"A": 1}, "not a dict of just A, B"),
        (hla.HLAinteger32BE, 1.5, "does not fit"),
        (hla.HLAfloat32BE, 1e300, "does not fit"),
        (hla.HLAASCIIstring, "𝄞", "not Latin-1 text"),
        (hla.HLAopaqueData, "ab", "not bytes"),
        (CHOICE, 1, "not a pair"),
        (CHOICE, (2, 7), "selects no alternative"),
    ],
)
def test_a_bad_value_is_an_error_with_a_path(data_type, value, error):
    with pytest.raises(hla.EncodingError, match=error):
        data_type.encode(value)


def test_the_examples_in_the_docs_hold():
    for failed, attempted in [doctest.testmod(hla), doctest.testfile("../README.md")]:
        assert attempted and not failed

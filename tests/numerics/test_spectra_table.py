from fractions import Fraction

import pytest

from specbound import InputError
from specbound.numerics.spectra_table import read_spectra

TABLE = "layer,kind,sigma\n1,QK,1.125\n1,QK,0.5\n1,V,2\n1,M,2.5e-3\n"
EXPECTED = {1: {"QK": [Fraction(9, 8), Fraction(1, 2)], "V": [2], "M": [Fraction(1, 400)]}}
SAME = {
    "semicolons": TABLE.replace(",", ";"),
    "decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'layer,kind,sigma\n1,QK,"1,125"\n1,QK,"0,5"\n1,V,2\n1,M,"2,5e-3"',
    "bom and crlf": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "tabs": TABLE.replace(",", "\t"),
    "utf-16": TABLE.replace(",", "\t").encode("utf-16"),
    "aligned with spaces": "# " + TABLE.replace(",", "   "),
    "letter case": TABLE.swapcase(),
    "blank rows": TABLE.replace("\n", "\n\n,,\n"),
    "title": 'Model "A", by layer, kind and sigma\n\n' + TABLE,
    "comment": TABLE + '# a "comment\n',
    "other columns": ",sigma,note,kind,layer\n0,1.125,a,QK,1.0\n1,0.5,,QK,1.0\n2,2,,V,1.0\n3,0.0025,,M,1.0\n",
    "repeated header": TABLE.replace("1,V", "layer,kind,sigma\n1,V"),
}


def read(tmp_path, content):
    path = tmp_path / "spectra.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_spectra(path)


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_every_spelling_reads_the_same(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + "1,V,0,5", "line 6 has more cells .* write decimals with a point"),
        ("layer,kind,sigma,\n1,V,0,5", "line 2 has more cells"),
        ("layer;kind;sigma\n1;V;1,234", "line 2: '1,234' is ambiguous.* 1,2340 or 1234"),
        ("layer;kind;sigma\n1;V;1.234", "line 2: '1.234' is ambiguous"),
        ("layer;kind;sigma\n1;V;1.234\n1;M;0,5", "'1.234' on line 2 and '0,5' on line 3"),
        ("layer,kind,sigma,Sigma\n1,V,1,2", "two columns are named sigma"),
        ("layer,kind,value\n1,V,1", "no column sigma"),
        ("1,V,1\n1,M,1", "no header"),
        ("1,V,3\n" + TABLE, "line 1 is a row of data above the header"),
        ("layer,kind,sigma\n", "no rows"),
        (TABLE + "1,O,1", "line 6: kind must be QK, V or M; got 'O'"),
        (TABLE + "1,V,-1", "line 6: sigma .* at least 0"),
        (TABLE + "1,V,NaN", "line 6: sigma must be a finite number"),
        (TABLE + "1,V", "line 6: sigma is empty"),
        (TABLE + "1.5,V,1", "line 6: layer .* integer"),
        (TABLE + "#REF!,V,1", "line 6: layer must be a finite number"),
        ('layer,kind,sigma,note\n1,V,1,"open\n1,V,2,\n', "line 2: .* quotation mark"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"spectra.csv: .*{message}"):
        read(tmp_path, content)

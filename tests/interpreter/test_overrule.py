from support.command import movebook


def test_a_sheet_named_after_a_kind_is_of_that_kind(write):
    write("""
        sheet character:
          coin: number
        sheet guild:
          coin: number
        move "Tithe":
          add 1 to (the guild).coin
    """)
    assert movebook("run a.rules tithe --set guild.coin=4 --format json").json["sheets"]["guild"]["coin"] == 5

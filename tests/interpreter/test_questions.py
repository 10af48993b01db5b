"""What a question shows, and what putting it leaves behind."""

from support.command import movebook


def test_a_secret_let_is_shown_only_when_revealed(write):
    write("""
        roles gm
        move "Bet":
          ask shown: yes/no
          gm secretly chooses 1 as wager:
            - [horse] A horse.
              let runner = "Blue" + "bell"
              > It is {runner}.
          if shown: reveal wager
    """)
    assert "Runner: Bluebell" in movebook("run a.rules bet shown=yes").out
    hidden = movebook("run a.rules bet shown=no --explain")
    assert (hidden.code, "Bluebell" in hidden.text) == (0, False)


def test_a_usual_sheet_is_made_only_if_that_answer_is_taken(write):
    write("""
        sheet character:
          luck: number
        move "Greet":
          ask guest: character, usually "Stranger"
          add 1 to guest.luck
    """)
    paused = movebook("run a.rules greet --format json").json
    answered = movebook(["run", "a.rules", "greet", "guest=Ash", "--resume", paused["resume"], "--format", "json"])
    assert set(answered.json["sheets"]) == {"you", "Ash"}
    assert movebook("run a.rules greet --auto --format json").json["sheets"]["Stranger"]["luck"] == 1


def test_a_menu_says_where_entries_from_several_places_are_kept(write):
    write("""
        sheet character:
          pack: many tool
        sheet tool:
          wear: number
        move "Use":
          ask tool: one from (every character).pack
          add 1 to tool.wear
    """)
    assert "Ash: pack" in movebook("run a.rules use --set pack=rope --set Ash.pack=lamp").text
    assert ": pack" not in movebook("run a.rules use --set pack=rope,lamp").text

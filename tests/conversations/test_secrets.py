"""Every key here is made up, and put together so that no scanner takes it for a real one."""

import json
import os

import pytest

from tests.support.shared import shared_data
from tooljudge.conversations.base import salt
from tooljudge.conversations.base.secrets import Masker, stand_in, stand_ins, without_secrets

BODY = "Zq7Lm2Xv9Rt4Bn6Kp1Wd8Hs3Fj5Gc0Ya7Ue2"
PEM = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{BODY}\n{BODY}\nAb==\n-----END RSA PRIVATE KEY-----"
KEYS = [
    *(start + BODY for start in ("sk-", "sk-proj-", "sk-ant-api03-", "ghp_", "github_pat_11A_")),
    *(start + BODY for start in ("hf_", "gsk_", "sk_live_", "AIza", "xoxb-1234-", "glpat-")),
    "AKIA" + BODY[:16].upper(),
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
    PEM,
]


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_a_key_has_one_stand_in_however_it_is_wrapped(key):
    alone = Masker()(key)
    assert len(stand_ins(alone)) == 1 and len(alone) == 21
    value = {"said": f"Use:\n{key}. Thanks", key: [key]}
    wanted = {"said": f"Use:\n{alone}. Thanks", alone: [alone]}
    assert Masker()(value) == wanted
    assert json.loads(json.loads(Masker()(json.dumps(json.dumps(value))))) == wanted


@pytest.mark.parametrize(
    "named",
    [
        {"api_key": BODY},
        f"Authorization: Bearer {BODY}",
        json.dumps({"client_secret": BODY}),
        f"https://example.test/?key={BODY}&a=1",
        f"export MY_TOKEN={BODY}",
    ],
)
def test_a_key_known_by_its_name_is_masked_where_it_stands_bare(named):
    bare, masked = Masker()([f"It is {BODY}.", named])
    assert bare == f"It is {stand_in(BODY)}." and BODY not in str(masked)


def test_a_password_in_an_address_and_a_key_of_the_environment_are_masked(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "plain-words-2026")
    assert Masker()("postgres://ann:hunter2@db/x plain-words-2026") == (
        f"postgres://ann:{stand_in('hunter2')}@db/x {stand_in('plain-words-2026')}"
    )


def test_a_stand_in_lasts_for_one_user_and_tells_another_nothing(monkeypatch, tmp_path):
    def masked_by(user):
        monkeypatch.setattr(salt, "user_data_path", lambda _: tmp_path / user)
        salt.users_salt.cache_clear()
        cards = ["4111111111111111", "4242424242424242", "5555555555554444", "378282246310005"]
        return stand_in("hunter2"), Masker()(cards)

    (tmp_path / "no home").touch()
    ann, bob, again, homeless = map(masked_by, ["ann", "bob", "ann", "no home"])
    salt.users_salt.cache_clear()
    assert ann == again
    assert len({ann[0], bob[0], homeless[0]}) == 3 and ann[1] != bob[1]
    [file] = (tmp_path / "ann").iterdir()
    assert os.name == "nt" or not file.stat().st_mode & 0o077


def test_a_card_keeps_its_layout_its_type_and_its_last_four_digits():
    spaced, number, other = Masker()(["4111 1111 1111 1111", 4111111111111111, "3782-822463-10005"])
    assert spaced.replace(" ", "") == str(number) and isinstance(number, int)
    assert (spaced[:5], spaced[-5:], other[:5], other[-4:]) == ("9999 ", " 1111", "9999-", "0005")
    assert len(stand_ins(f"{spaced}, {number}, {other}")) == 2
    assert Masker()([spaced, number, other]) == [spaced, number, other]


def test_cards_that_end_alike_stay_apart():
    cards = [f"4{middle:011}4242" for middle in range(3000)]
    masked = [new for new, old in zip(Masker()(cards), cards, strict=True) if new != old]
    assert len(set(masked)) == len(masked) == 300


@pytest.mark.parametrize(
    "text",
    [
        "4111111111111112",
        "0.4111111111111111 and 1718000000000 and 20260310120000",
        "ORD-4111111111111111 credit_card_4421486 #W2378156",
        "550e8400-e29b-41d4-a716-446655440000 call_Zq7Lm2Xv9Rt4Bn6Kp1Wd8Hs3",
        "task-1234567890abcdef1234 sk-learn-is-a-python-library hf_hub_download_all_files",
        f'{{"next_page_token": "{BODY}", "idempotency_key": "{BODY}", "max_tokens": 4096}}',
        "The password is required_for_this_step, see https://example.test:8080/a@b",
    ],
)
def test_ordinary_ids_and_numbers_are_left_alone(text):
    assert Masker()(text) == text


def test_nothing_in_real_logs_is_taken_for_a_key():
    files = sorted(shared_data("logs").glob("*/*.json*"))
    assert files
    for file in files:
        text = file.read_text()[:300_000]
        assert stand_ins(Masker()(text)) == set(), file


def test_an_error_loses_whatever_could_be_a_key(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "correct horse")
    said = f"401 for https://example.test/s/{BODY}/mcp?sig=opensesame, correct horse"
    hidden = without_secrets(said)
    assert not any(secret in hidden for secret in (BODY, "opensesame", "correct horse"))
    assert without_secrets(hidden) == hidden
    plain = "it raised KeyError: 'Qwen2.5-7B-Instruct-Q4_K_M' at agent.py:12"
    assert without_secrets(plain) == plain

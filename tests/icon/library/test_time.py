"""Time and Timezone."""
import datetime
import random

import pytest
from icon.library.expressions import check

CENTRAL_EUROPE = {"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"}
LEAP_DAY = 'procedure T() return Time(2024, 2, 29, 13, 5, 9, Timezone("EST")) end'


def test_every_letter_of_a_pattern(work):
    check(work, r"""
        T().format("y yy yyyyy M MM NNN MMMM")      ==> "2024 24 02024 2 02 Feb February"
        T().format("d E FFFF H hh m ss a B")        ==> "29 Thu Thursday 13 01 5 09 pm PM"
        T().format("z Z T v-ww-G [Y] q")            ==> "EST -0500 -05:00 2024-09-4 [] q"
        T().format("'it''s' H" | "H''H" | "'open" | u"H\u0100")
            ==> "it's 13" "1313" "open" u"13\u0100"
        T().to_letter_string() | T().to_short_string()  ==> "29 February, 2024" "29-Feb-24"
        T().to_dateline()                           ==> "Thursday, February 29, 2024  1:05 pm"
        T().to_date_clock() | Time(0, Timezone()).format("T") ==> "2024/02/29 13:05:09 EST" "Z"
        T()                                 ==> object util.Time(February 29, 2024 13:05:09 EST)
    """, LEAP_DAY)


def test_parsing_says_what_is_wrong(work):
    check(work, r"""
        P("2020-03-04T05:06:07-01:30", "yyyy-MM-dd'T'HH:mm:ssT") ==> "2020/03/04 05:06:07 -0130"
        P(" monday,  4 MAR 69 12 am Z ", "E, d MMM yy h a T")    ==> "2069/03/04 00:00:00 UTC"
        P("70 CEST and so on", "y zx")              ==> "1970/01/01 00:00:00 CEST"
        P("12 3Z" | "123Z", "dd MT")
            ==> "2000/03/12 00:00:00 UTC" "Value out of range"
        P("123Z", "ddMT")                           ==> "2000/03/12 00:00:00 UTC"
        P("999" | "" | "2020x", "yyyy")
            ==> "Value out of range" "Digit expected" "Extraneous content"
        P("1/2", "d'-'M") | P("Marc", "MMM") | P("3", "MMM")
            ==> "Expected literal:-" "Extraneous content" "Month expected"
        P("XYZ" | "est", "z") | P("+01", "T")
            ==> "Invalid timezone" "Timezone expected" "RFC3339 Timezone expected"
        Time.simple_parse("on 2000/7/1 at 5 BST").format()  ==> "2000/07/01 05:00:00 BST"
        Time.simple_parse("2000 7") | &why          ==> "Year, month, day expected"
    """, "procedure P(s, p) return Time.parse(s, p).format() | .&why end", env={"TZ": "UTC0"})


def test_fields_are_set_and_overflow(work):
    check(work, r"""
        (T().set_year(2023) | T().set_year_truncate(2023)).to_date() ==> "2023/03/01" "2023/02/28"
        T().set_month(1).set_mday(31).set_month_truncate(16).to_date()  ==> "2025/04/30"
        T().set_hour(-1).set_min(61).set_sec(0).format()    ==> "2024/02/29 00:01:00 EST"
        T().edit_fields(, 7, , 4).format()                  ==> "2024/07/29 04:05:09 EST"
        T().set_fields(, 7, , 4).format("y M d H m T")      ==> "2000 7 1 4 0 Z"
        T().set_zone(Timezone(60)).format()                 ==> "2024/02/29 13:05:09 +0001"
        T().normalize_zone().format("d H T")                ==> "29 13 Z"
        T().set_zone(1)                                     ==> error "Timezone expected"
        T().yday | T().wday | T().get_unix_seconds()        ==> 60 5 1709229909
        Time.get_mdays(2000 | 2100, 2) | Time.get_cum_mdays(2024, 13)   ==> 29 28 366
        Time(Time().seconds - 50).get_age() / 50            ==> 1
    """, LEAP_DAY, env={"TZ": "UTC0"})


def test_times_are_equal_and_encoded_by_their_instant(work):
    check(work, r"""
        equals(f := Time(5, Timezone(0)), Time(5 | 6, Timezone(3600))) | hash(f) ==> &null 5
        encode(Time(5, Timezone()), &yes)           ==> "FCutil.Time|I5Cutil.Timezone|2I0SUTC|"
        decode("Cutil.Time|I5Cutil.Timezone|I2Soffset|I60Sid|SX|").format("m:s z") ==> "1:5 X"
        decode(encode([f, Time(-6, f.zone)]))[2].to_clock() ==> "23:59:54"
        decode("Cutil.Time|NN" | "Cutil.Time|I5N" | "FCutil.Time|I5Cutil.Timezone|2NN") ==>
    """)


def test_zones_are_known_by_name_or_offset(work):
    check(work, r"""
        Timezone.get_known_timezone("NST" | "-0130" | "+01" | "est").offset ==> -12600 -5400
        Timezone(5400 | "AEDT" | "none" | &null).id         ==> "+0130" "AEDT" "UTC"
        Timezone.KNOWN_TIMEZONES["UTC"] === Timezone.UTC_TIMEZONE & 0   ==> 0
    """)


@pytest.mark.posix
def test_the_local_zone_changes_with_the_clocks(work):
    check(work, r"""
        (Timezone.LOCAL_STANDARD_TIMEZONE | Timezone.LOCAL_DAYLIGHT_SAVINGS_TIMEZONE).id
            ==> "CET" "CEST"
        Timezone.get_timezone_at(1600000000 | 1610000000 | 2 ^ 70).id   ==> "CEST" "CET" "CET"
        Time(2021, 3, 28, 1 | 2, 30).format("H z")                      ==> "1 CET" "2 CEST"
        Time(2021, 10, 31, 1 | 2, 30).format("H z")                     ==> "1 CEST" "2 CET"
        Time(2021, 1, 1).set_month(7).normalize_zone().format("H z")    ==> "0 CEST"
    """, env=CENTRAL_EUROPE)
    check(work, 'Time.parse("IST", "z").zone.offset ==> 19800', env={"TZ": "IST-5:30"})


def test_week_dates_agree_with_pythons(work):
    chance = random.Random(2)
    rows = []
    for _ in range(60):
        day = datetime.date(chance.randrange(1600, 2400), 1, 1)
        day += datetime.timedelta(chance.choice([chance.randrange(-5, 5), chance.randrange(365)]))
        year, week, weekday = day.isocalendar()
        rows.append(f'Time({day.year}, {day.month}, {day.day}).format("v w G") |'
                    f' Time.from_week_date({year}, {week}, {weekday}).to_date()'
                    f' ==> "{year} {week} {weekday}" "{day:%Y/%m/%d}"')
    check(work, "\n".join(rows), env={"TZ": "UTC0"})


@pytest.mark.posix
def test_times_are_parsed_and_formatted(work):
    check(work, r"""
        (f := Time.parse("2020-03-04 05:06:07", "yyyy-MM-dd HH:mm:ss")).get_seconds() ==> 636609967
        f.format() | f.get_wday() | f.get_yday()              ==> "2020/03/04 05:06:07 CET" 4 64
        f.format("EEEE, MMMM d, yy 'at' h a Z")   ==> "Wednesday, March 4, 20 at 5 am +0100"
        Time(2020, 7, 1).to_rfc822()                  ==> "Wed, 1 Jul 2020 00:00:00 CEST"
        Time(2020, 14, 35).to_date() | Time(0).to_clock()     ==> "2021/03/07" "01:00:00"
        Time.parse("20200304", "yyyyMMdd").to_date()          ==> "2020/03/04"
        Time.parse("4 march 98 3pm -0130", "d MMM yy ha z").format() ==> "1998/03/04 15:00:00 -0130"
        Time.parse("0000-00-00", "yyyy-MM-dd") | &why         ==> "Value out of range"
        Time.parse("2020x" | "x", "yyyy") | Time.parse("1/2", "d-M") ==>
        Time().after(f) | f.after(Time())                     ==> &null
    """, env=CENTRAL_EUROPE)


def test_the_calendar_agrees_with_pythons(work):
    chance = random.Random(1)
    rows = []
    for seconds in (chance.randrange(-3 * 10**10, 10**11) for _ in range(200)):
        time = datetime.datetime(2000, 1, 1) + datetime.timedelta(seconds=seconds)
        text = f'"{time:%a %Y-%m-%d %H:%M:%S}"'
        rows.append(f"Time({seconds}).format(s) | Time.parse({text}, s).get_seconds()"
                    f" ==> {text} {seconds}")
    check(work, '*(s := "E yyyy-MM-dd HH:mm:ss") ==> 21\n' + "\n".join(rows), env={"TZ": "UTC"})


def test_a_time_is_set_in_the_zone_that_is_given(work):
    check(work, "Time().set_unix_seconds(0, Timezone(3600) | &null).get_hour() ==> 1 0",
          env={"TZ": "UTC0"})

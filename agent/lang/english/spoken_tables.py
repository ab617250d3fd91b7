"""The units, currencies, signs and abbreviations that English replies use."""


def _table(rows: str) -> dict[str, str]:
    """From rows such as "lb lbs = pound": every spelling on the left has the meaning on the right."""
    pairs = (row.rpartition(" = ") for row in rows.replace("\n", ";").split(";"))
    return {spelling: meaning.strip() for left, _, meaning in pairs for spelling in left.split()}


MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

# "~" marks where the plural's "s" goes; "|" parts a singular from an irregular plural.
UNITS = _table("""
    mg = milligram~; µg μg mcg = microgram~; g = gram~; kg = kilogram~; oz = ounce~; lb lbs = pound~
    nm = nanometer~; mm = millimeter~; cm = centimeter~; m = meter~; km = kilometer~
    ft = foot|feet; yd = yard~; mi = mile~; ha = hectare~
    cm² = square centimeter~; m² = square meter~; km² = square kilometer~; ft² = square foot|square feet
    cm³ cc = cubic centimeter~; m³ = cubic meter~
    ml mL = milliliter~; cl = centiliter~; dl dL = deciliter~; l L = liter~; gal = gallon~; qt = quart~
    tsp = teaspoon~; tbsp Tbsp = tablespoon~
    ms = millisecond~; s sec secs = second~; min mins = minute~; h hr hrs = hour~; yr yrs = year~
    mph = mile~ per hour; km/h kph kmh = kilometer~ per hour; m/s = meter~ per second
    km/s = kilometer~ per second; m/s² = meter~ per second squared; mpg = mile~ per gallon
    rpm = revolution~ per minute; bpm = beat~ per minute; fps = frame~ per second
    °C ℃ = degree~ Celsius; °F ℉ = degree~ Fahrenheit; ° = degree~; % = percent; ‰ = per mille
    W = watt~; kW = kilowatt~; MW = megawatt~; GW = gigawatt~; Wh = watt hour~; kWh = kilowatt hour~
    V = volt~; mA = milliamp~; mAh = milliamp hour~; hp = horsepower; dB = decibel~
    cal = calorie~; kcal = kilocalorie~; kJ = kilojoule~; hPa = hectopascal~; psi = P S I
    Hz = hertz; kHz = kilohertz; MHz = megahertz; GHz = gigahertz
    kB KB = kilobyte~; MB = megabyte~; GB = gigabyte~; TB = terabyte~
    Mbps Mb/s = megabit~ per second; Gbps Gb/s = gigabit~ per second; MB/s = megabyte~ per second
    ng = nanogram~; mol = mole~; mmol = millimole~; ft³ = cubic foot|cubic feet; ¢ = cent~
""")

CURRENCIES = _table("""
    $ USD = dollar~; US$ = U S dollar~; A$ AUD = Australian dollar~; C$ CAD = Canadian dollar~
    £ GBP = pound~; € EUR = euro~; ¥ JPY = yen; ₹ INR = rupee~; ₩ = won; ₽ = ruble~; CHF = Swiss franc~
    R$ BRL = real|reais; MX$ Mex$ MXN = Mexican peso~; NZ$ NZD = New Zealand dollar~
    AU$ = Australian dollar~; ฿ THB = baht
    CA$ = Canadian dollar~; HK$ HKD = Hong Kong dollar~; S$ SGD = Singapore dollar~; NT$ TWD = Taiwan dollar~
    CN¥ CNY RMB = yuan; JP¥ = yen; KRW = won; ₺ = lira; ₪ ILS = shekel~; ₱ = peso~; ₴ UAH = hryvnia~
    ₫ VND = dong; ₦ NGN = naira; zł PLN = zloty~; Kč CZK = koruna~; ZAR = rand
    SEK = Swedish krona|Swedish kronor; NOK = Norwegian krone|Norwegian kroner
    DKK = Danish krone|Danish kroner
""")
HUNDREDTHS = _table("""
    $ USD US$ A$ AU$ AUD C$ CA$ CAD NZ$ NZD HK$ HKD S$ SGD € EUR = cent~; £ GBP = penny|pence
    R$ BRL MX$ Mex$ MXN = centavo~
""")
SCALES = _table("""
    k K thousand = thousand; m M mn million = million; B bn billion = billion; T tn trillion = trillion
""")

SIGNS = _table("""
    & = and; + = plus; = = equals; == = equals; × = times; ÷ = divided by; − = minus; ± = plus or minus
    < = is less than; > = is greater than; ≤ <= = is at most; ≥ >= = is at least; ≠ != = is not equal to
    ≈ = is about; √ = the square root of; π = pi; ∞ = infinity; → -> => = to; @ = at; % = percent
    ° = degrees; § = section; № = number; ² = squared; ³ = cubed; ^ = to the power of
    $ = dollars; £ = pounds; € = euros
""")

# A Roman numeral after one of these counts things. After a name it is "the second".
_NUMBERED = """
    War Part Chapter Act Scene Volume Phase Type Stage Level Book Episode Season Series Section Article
    Title Class Grade Category Tier Division Round Appendix Annex Schedule Table Figure Plate Canto Psalm
    Sonnet Unit Lesson Step Page Model Mark Version Generation Factor Apollo Gemini Saturn Voyager Vatican
    Bowl
"""
NUMBERED = _NUMBERED.split()

# These stand before a name, so their full stop never ends a sentence.
TITLES = _table("""
    Mr = Mister; Mrs = Missus; Ms = Miz; Dr = Doctor; Prof = Professor; Rev = Reverend; St = Saint
    Mt = Mount; Ft = Fort; Capt = Captain; Gen = General; Col = Colonel; Lt = Lieutenant; Sgt = Sergeant
    Sen = Senator; Gov = Governor; Pres = President
""")
STREETS = _table("St = Street; Dr = Drive; Ave = Avenue; Rd = Road; Blvd = Boulevard; Ln = Lane")
# Something always follows these.
LEADING = _table("e.g = for example; i.e = that is; vs = versus; approx = approximately; cf = compare")
# These may also end a sentence.
TRAILING = _table("""
    etc = et cetera; Jr = Junior; Sr = Senior; Inc = Incorporated; Ltd = Limited; Corp = Corporation
    Dept dept = department; Apt = apartment; Ph.D = P H D
""")
BEFORE_A_NUMBER = _table("No = number; p = page; pp = pages; Fig fig = figure; Vol vol = volume; ca = about")
DAYS = _table("Mon = Monday; Tue Tues = Tuesday; Wed = Wednesday; Thu Thur Thurs = Thursday; Fri = Friday")
SHORT_MONTHS = {month[:3]: month for month in MONTHS if len(month) > 4} | {"Sept": "September"}
SHORT_MONTHS |= {"Jun": "June", "Jul": "July"}


def counted(name: str, *, one: bool) -> str:
    """A name from UNITS or CURRENCIES, in the singular or the plural."""
    singular, _, plural = name.partition("|")
    return singular.replace("~", "") if one else plural or singular.replace("~", "s")

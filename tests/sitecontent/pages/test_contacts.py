import json

import pytest

from .reading import page


def details(around):
    return page(f"<main><h1>עזרה</h1><footer>היבואן: 04-8123456</footer></main>{around}").contact_details()


@pytest.mark.parametrize(
    ("footer", "found"),
    [
        ("טלפון: 03-5551234 | פקס: 03-5551235", ["טלפון: 03-5551234", "פקס: 03-5551235"]),
        ("<a href='tel:+97235551234'>התקשרו</a><p>03-5551234</p>", ["Phone: +97235551234"]),
        ("<p>סניף חיפה 04-8551234<p>*2700", ["Phone: סניף חיפה 04-8551234", r"Phone: \*2700"]),
        ("<a href='mailto:a@shop.example?subject=x'><svg></svg></a>", ["E-mail: a@shop.example"]),
        ("<span data-cfemail=016041632f6e>[email protected]</span>", ["E-mail: a@b.o"]),
        ("<p>הרצל 12, תל אביב", ["Street address: הרצל 12, תל אביב"]),
        ("<h4>כתובת</h4><p>קיבוץ דן", ["Street address: קיבוץ דן"]),
        (
            "<p>12 Main Street, Troy<br>(212) 555-0100",
            ["Street address: 12 Main Street, Troy", "Phone: (212) 555-0100"],
        ),
        ("<p>א׳-ה׳ 9:00-17:00<br>שבת: סגור", ["Opening hours: א׳-ה׳ 9:00-17:00", "Opening hours: שבת: סגור"]),
        ("<table><tr><td>Mon–Fri<td>9am – 5pm</table>", ["Opening hours: Mon–Fri 9am – 5pm"]),
        ("<p>שישי</p><p>8:00 עד 13:00</p>", ["Opening hours: שישי 8:00 עד 13:00"]),
        ("© 2019-2026 כל הזכויות שמורות, 03-5551234", ["Phone: 03-5551234"]),
        ("<p>ח.פ. 051234567<p>בניית אתרים: דני 050-1234567<p hidden>03-5551234<p><del>03-5551236</del>", []),
        ("<a href=/a>אודות</a><p>עודכן ביום 01.02.2026<form><label>כתובת</label><input></form><p>תקנון", []),
    ],
)
def test_the_details_in_a_footer_keep_the_sites_own_words(footer, found):
    assert details(f"<footer>{footer}</footer>") == found


def test_structured_data_adds_what_the_page_does_not_show():
    shop = {
        "@type": "Store",
        "telephone": "+972-3-555-1234",
        "address": {"streetAddress": "הרצל 12", "addressLocality": "חיפה"},
        "openingHours": "Su-Th 09:00-17:00",
        "openingHoursSpecification": {
            "dayOfWeek": ["https://schema.org/Friday"],
            "opens": "08:00:00",
            "closes": "13:00",
        },
    }
    data = json.dumps([shop, {"@type": "Person", "email": "writer@shop.example"}])
    assert details(f"<div class=top-bar>03-5551234</div><script type='application/ld+json'>{data}</script>") == [
        "Phone: 03-5551234",
        "Street address: הרצל 12, חיפה",
        "Opening hours: Sunday-Thursday 09:00-17:00",
        "Opening hours: Friday 08:00–13:00",
    ]

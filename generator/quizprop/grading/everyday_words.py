"""Words that are also people's names, and the wording that shows one of them to be used as a name.

A name that is missing here is always taken as a name, so a gap keeps a comment back and never lets one through.
"""

import re

_GRAMMAR = """
a about all also am an and any are as at be been both but by can could did do does each few for from had has
have he her here him his how i if in is it its just many may me more most much must my no nor not now of off
on one or our out over per see she should so some than that the their them then there these they this to too
two up us was we were what when which who why with would yes yet you your
"""
_ENGLISH = """
able add alpha answer april art august back ball bar base batch bell best beta better bias big bill black
block blue bond book border box bright brown call case chance chase check chip class clean clear close code
comment constant cook core cos cost count cross dash day deep delta dense dim done dot double drew early
earnest east easy eta even example fair faith far fast field fine first five flat form four frank free full
gamma gate gates given go good grace grade grant gray great green grey guess guy half hall hand hang hard
head high hill hold hope joy july june keen key king lack large last law lean leaf learn left light line
list little log long loss love low lucky main major man map march mark marks mask master max mean means
miles min mine minor miss mode model name near neat need net new next nice noble norm north note page park
part pass path pen per pi pick plan plus point points pool poor power price prior pure put rank rate ray
read real red rich right ring rose round row run sample sang say scale score self set shape sharp shift
short show side sigma sign sin small smart solid son song soon sound south spot stack star start state step
still stone story stride strong student sum sun swift take tan ten term test time top total train tree true
try unit use van wall way weight well west white wide will win wise wood word work wrong young
"""
_THAI = """
สมบูรณ์ สำเร็จ สมควร พอใจ ใจดี เก่ง ดีมาก เยี่ยม ชัดเจน ละเอียด เฉลย ประมาณ จำนวน สังเกต พัฒนา แนะนำ
ตั้งใจ พยายาม คำนวณ
"""
_CHINESE = """
高明 方向 方法 方程 方差 文章 明白 明确 清楚 成功 正确 完整 完美 简洁 建议 周期 向量 张量 高度 平均
常数 学习 优秀 思路 进步
"""
GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
EVERYDAY_WORDS = GRAMMAR_WORDS | frozenset(f"{_ENGLISH} {_THAI} {_CHINESE}".split())

# Each pattern is tried on the lower-case text just before a word, or just after it.
BEFORE_A_THING = re.compile(
    r"(\b(an?|the|one|half|full|no|your|this|each|per|extra|bonus|method|final)|\d) $"
)
BEFORE_A_PERSON = re.compile(
    r"(\b(as|like|from|with|than|by|of|to|off|see|cf|ask|asked|told|copied|copies|beside|you and|mr|ms|mrs|miss)\.? "
    r"|(กับ|ของ|จาก|ลอก|เหมือน|นาย|นาง|นางสาว|คุณ|[和跟与與同抄像]) ?)$"
)
AFTER_A_PERSON = re.compile(
    r"'s\b| ?(同学|同學|的答案|一样|一樣|さん|くん)| (and you|too\W*$|((also|both|just|only|clearly|never) )?"
    r"(has|had|wrote|writes|copied|copies|said|says|got|gave|did|made|sat|sits|told|asked|appealed|complained"
    r"|(lost|missed|used|put) (this|that|it|the same))\b)"
)
# What is done to a mark is left out, so that "Mark deducted" and "Mark was reduced" stay comments.
_DONE_TO_A_MARK = (
    r"(deduct|reduc|award|remov|chang|rais|lower|adjust|correct|restor|add|subtract|halv|capp|updat|revis|increas"
    r"|decreas|dock|allow|bas|carri|confirm|unchang|round|earn|assign|proce|exce|succe)ed|given|lost|final|for"
)
VERB_OF_A_PERSON = re.compile(rf" (?!{_DONE_TO_A_MARK})(\w{{3,}}ed\b|(is|was) (?!{_DONE_TO_A_MARK}))")
END_OF_A_PHRASE = re.compile(r" ?([^\w\s-]|$)| (and|or|both|on|in|at|for|who|here|above|again|so|but)\b")
BEFORE_AN_ID = re.compile(r"(\b(student|id|no|number|script|as|from)|เลขที่|รหัส|学号|學號)\W{0,2}$")
TITLE = re.compile("^(นางสาว|นาย|นาง|เด็กชาย|เด็กหญิง)(?=...)")  # Thai joins it to the first name

"""Thai, Khmer and Chinese words put into English, so that one set of rules judges all four languages.

The lists are model-made. They also hold words that change a value, so that those never pass for nouns.
"""

import re
import unicodedata
from functools import cache

from quizprop.answers.typed.patterns import pattern
from quizprop.answers.typed.style import UNASKED, Asked

# Each entry is the English, a colon, and its spellings. Polite particles have no English.
_THAI = """
answer: ตอบ คำตอบ ผลลัพธ์; is: คือ เป็น; =: เท่ากับ; get: ได้ จะได้; has: มี; needs: ใช้ ต้องใช้; so: ดังนั้น
about: ประมาณ โดยประมาณ ราว; total: รวม ทั้งหมด ทั้งสิ้น; number: ที่ จำนวน; option: ข้อ ตัวเลือก เลือก; of: ของ
items: ตัว อัน ชิ้น รายการ; value: ค่า; parameters: พารามิเตอร์; weights: น้ำหนัก; bias: ไบแอส; layer: ชั้น เลเยอร์
epoch: รอบ อีพอค เอพอค; steps: ขั้น ขั้นตอน สเต็ป; times: เท่า ครั้ง; batch: แบตช์ แบทช์; line: บรรทัด; rows: แถว
units: หน่วย โหนด นิวรอน ยูนิต; examples: ตัวอย่าง ภาพ รูป; pixels: พิกเซล; class: คลาส; size: ขนาด; graph: กราฟ
height: สูง ความสูง; width: กว้าง ความกว้าง; channels: ช่อง แชนแนล; mean: ค่าเฉลี่ย; variance: ความแปรปรวน
percent: เปอร์เซ็นต์ เปอร์เซนต์ ร้อยละ; bits: บิต; bytes: ไบต์; mb: เมกะไบต์; kb: กิโลไบต์; minutes: นาที
degrees: องศา; celsius: เซลเซียส; radians: เรเดียน; and: และ กับ; then: แล้ว; respectively: ตามลำดับ
none: ไม่มี; minus: ลบ ติดลบ; true: จริง ถูก; false: เท็จ ผิด; : ครับ ค่ะ คะ นะ
zero: ศูนย์; one: หนึ่ง; two: สอง; three: สาม; four: สี่; five: ห้า; six: หก; seven: เจ็ด; eight: แปด; nine: เก้า
ten: สิบ; hundred: ร้อย; thousand: พัน หมื่น แสน; million: ล้าน; half: ครึ่ง; power: กำลัง ยกกำลัง; root: ราก
per: ต่อ ละ; each: แต่ละ ทุก; side: ด้าน ข้าง; not: ไม่; without: ยกเว้น ปราศจาก; or: หรือ; if: ถ้า; only: เฉพาะ
more: ขึ้นไป กว่า มาก เกิน เศษ เพิ่ม; less: ลงมา ลงไป น้อย ลด; until: ถึง ก่อน ตั้งแต่; plus: บวก
×: คูณ; /: หาร; each side: ด้านละ ข้างละ; column: คอลัมน์
"""
_KHMER = """
answer: ចម្លើយ ចំលើយ ឆ្លើយ លទ្ធផល; is: គឺ ជា គឺជា; =: ស្មើ ស្មើនឹង; get: បាន; has: មាន; so: ដូច្នេះ ដូចនេះ
about: ប្រហែល ប្រមាណ; total: សរុប ទាំងអស់; number: ទី ចំនួន លេខ; option: ជម្រើស; of: នៃ; value: តម្លៃ
parameters: ប៉ារ៉ាម៉ែត្រ; weights: ទម្ងន់; layer: ស្រទាប់; epoch: ជុំ; steps: ជំហាន; times: ដង; line: បន្ទាត់
rows: ជួរ; units: ឯកតា ណឺរ៉ូន; examples: ឧទាហរណ៍ គំរូ រូបភាព រូប; pixels: ភីកសែល ភិចសែល; class: ថ្នាក់; size: ទំហំ
graph: ក្រាប; height: កម្ពស់; width: ទទឹង; channels: ឆានែល; mean: មធ្យម; variance: វ៉ារ្យង់; percent: ភាគរយ
bits: ប៊ីត; bytes: បៃ; minutes: នាទី; degrees: អង្សា ដឺក្រេ; radians: រ៉ាដ្យង់; and: និង; then: បន្ទាប់មក
none: គ្មាន មិនមាន អត់មាន; minus: ដក; true: ពិត ត្រូវ; false: មិនពិត ខុស; : បាទ ចាស
zero: សូន្យ; one: មួយ; two: ពីរ; three: បី; four: បួន; five: ប្រាំ; six: ប្រាំមួយ; seven: ប្រាំពីរ; eight: ប្រាំបី
nine: ប្រាំបួន; ten: ដប់; hundred: រយ; thousand: ពាន់ ម៉ឺន សែន; million: លាន; half: កន្លះ; power: ការេ គូប ស្វ័យគុណ
root: ឫស; per: ក្នុងមួយ; each: នីមួយៗ; not: មិន អត់ ទេ; without: លើកលែង; or: ឬ; if: បើ; only: តែ
more: ឡើង ជាង លើស ច្រើន; less: ចុះ តិច ក្រោម; until: ដល់ មុន; plus: បូក; ×: គុណ; /: ចែក
"""
_CHINESE = """
answer: 答 答案 结果 結果; is: 是 应该是 为 為; =: 等于 等於; get: 得 得到; has: 有; needs: 需要; so: 所以 因此 故
about: 约 約 大约 大約 左右 大概; total: 共 总共 總共 一共 总计 合计 总 總 总数; number: 第 数 數 数量; of: 的
option: 选 選 选项 選項 选择; items: 个 個 条 项 张 张图; value: 值; parameters: 参数 參數 参数量; weights: 权重 權重
bias: 偏置; layer: 层 層; epoch: 轮 輪 周期; steps: 步 迭代 更新; times: 倍 次; batch: 批 批次; line: 行; graph: 图 圖
units: 单元 單元 神经元 神經元 节点; examples: 样本 樣本 图片 图像; pixels: 像素; class: 类 类别; size: 大小 尺寸
shape: 形状 形狀 维度; output: 输出 輸出; stride: 步长 步幅; padding: 填充; field: 感受野; loss: 损失 損失
gradient: 梯度; probability: 概率; accuracy: 准确率; precision: 精确率 查准率 精度; recall: 召回率 查全率
trainable: 可训练; nontrainable: 不可训练; mean: 均值 平均值; variance: 方差; deviation: 标准差; slope: 斜率
intercept: 截距; mse: 均方误差; mae: 平均绝对误差; height: 高 高度; width: 宽 寬 宽度; channels: 通道 通道数
percent: 百分之 百分点; bits: 比特; bytes: 字节; minutes: 分钟; degrees: 度; celsius: 摄氏度; radians: 弧度
and: 和 与 與 及; then: 然后; none: 无 無 没有 沒有; minus: 负 負; true: 对 對 正确 真; false: 错 錯 错误 假
zero: 零; one: 一; two: 二 两 兩; three: 三; four: 四; five: 五; six: 六; seven: 七; eight: 八; nine: 九; ten: 十
hundred: 百; thousand: 千 万 萬; million: 亿 億 兆; half: 半 成 折 分之; power: 平方 立方 次方 幂; root: 根 倒数 对数
per: 每; side: 边 侧; not: 不 非 没 未; without: 除; or: 或; if: 如果 若; only: 仅 只; until: 到 至 前 后
more: 以上 多 余 超过 大于 高于 起; less: 以下 以内 少 小于 低于 近; plus: 加; subtract: 减
×: 乘 乘以; /: 除以; column: 列; derivative: 导数; nats: 奈特
"""
_RUN = pattern(
    "[\u0e01-\u0e4e\u1780-\u17d3\u17d7\u4e00-\u9fff]+"
)  # these scripts put no spaces between words
_LOOSE_SPACE = pattern(r"(?<=[ (\[\n]) | (?=[)\],;:.\n](?!\d))")


def in_english(text: str, asked: Asked = UNASKED) -> str:
    """Translate text in plain spelling. A phrase that holds an unknown word is left as it is."""
    if text.isascii():
        return text
    translated = _RUN.sub(lambda run: _translate(run[0], asked), text)
    return text if translated == text else _LOOSE_SPACE.sub("", translated).strip()


def _translate(run: str, asked: Asked) -> str:
    english, known = _glossary()
    words = []
    pieces = ["", *filter(None, known.split(run)), ""]
    printed = unicodedata.normalize("NFKC", "\n".join(asked.question))
    for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False):
        if piece in english:
            words.append(english[piece])
        elif any(len(noun) > 1 and noun in printed for noun in (piece, before + piece, piece + after)):
            words.append("items")  # a noun of the question
        else:
            return run
    return f" {' '.join(words)} "


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    entries = re.split("[;\n]", unicodedata.normalize("NFKC", _THAI + _KHMER + _CHINESE))
    pairs = (entry.split(":") for entry in entries if entry)
    english = {word: meaning.strip() for meaning, words in pairs for word in words.split()}
    return english, re.compile(f"({'|'.join(sorted(english, key=len, reverse=True))})")

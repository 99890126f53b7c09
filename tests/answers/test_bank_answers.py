"""Unusual answers to questions of the bank, in four languages. The answers and verdicts are model-labelled.

`{k}` stands for the key as printed, and `{0}`, `{1}`, … for its entries.
"""

import re

import pytest
from msgspec import structs

from quizprop.marking.marks import mark_question
from quizprop.questions.bank import Bank
from quizprop.questions.drawing import Recipe, draw

# fmt: off
CASES = {
    ("parameters/dense", "first"): {
        "right": [
            "{k} trainable params", "The first hidden layer has {k} parameters", "Layer 1 has {k} parameters.",
            "{k} in the first layer", "{k} (weights and biases)", "params in layer 1: {k}", "total of {k}",
            "I think it's {k}", "ตอบ {k}", "ตอบ {k} ตัว ครับ", "มีทั้งหมด {k} พารามิเตอร์", "คำตอบคือ {k}",
            "答：{k}", "共{k}个参数。", "答案是{k}", "ចម្លើយ៖ {k}", "{k} ប៉ារ៉ាម៉ែត្រ។", "សរុប {k}", "Ans. {k}",
            "n_params = {k}", "จำนวนพารามิเตอร์ = {k}", "参数量为{k}", "number of parameters = {k}",
            "inputs × units + biases = {k}",
        ],
        "wrong": ["ตอบ 750", "没有", "12个参数"],
        "review": [
            "{k} without biases", "{k} per neuron", "{k} for each unit", "{k} a neuron", "{k} excluding bias",
            "{k} (weights only)", "weights only: {k}", "without biases it is {k}", "each neuron has {k}",
            "a neuron has {k}", "params_without_bias = {k}", "per unit: {k}", "{k} and biases", "{k} + bias",
            "{k}/neuron", "{k} រយ", "{k} 的平方", "{k}以上", "{k} ขึ้นไป", "{k} กว่า", "{k}多个", "至少{k}",
            "ไม่เกิน {k}", "មិនមែន {k}", "{k} ឡើងទៅ", "{k} ตัวต่อชั้น", "每个神经元{k}个", "{k} ยกกำลังสอง",
            "{k} bananas", "{k} tops", "{k} times the width", "half is {k}", "max = {k}",
            "{k} in the second layer", "5 ~ {k}", "12 = {k}", "{k} sans biais", "{k} dropped", "{k} too many",
            "log: {k}", "不含偏置：{k}", "{k} ម៉ឺន", "{k} ครึ่ง",
        ],
    },
    ("parameters/dense", "total"): {
        "right": [
            "{k} is the answer", "{k} = 48096 + 6208 + 1560 + 125",
            "The whole network has {k} parameters in total.",
        ],
        "review": [
            "{k} biases", "{k} in the output layer", "w/o bias: {k}", "n! = {k}", "-n = {k}",
            "55,864 weights = {k}",
        ],
    },
    ("keras/find-the-bug", "line"): {
        "right": ["บรรทัดที่ 6", "第6行", "បន្ទាត់ទី ៦", "line 6: epochs=5"],
        "review": ["after line 6", "6 epochs", "epochs = 6", "6: x = 3"],
    },
    ("parameters/batch-norm", "fixed"): {
        "right": ["{k} non-trainable", "Non-trainable params: {k}", "{k}个不可训练参数"],
        "review": ["{k} trainable", "Trainable params: {k}"],
    },
    ("parameters/summary-table", "count_0"): {
        "right": [
            "none", "None.", "no parameters", "it has none", "zero", "0 (none)", "ไม่มี", "没有参数", "គ្មាន",
            "零",
        ],
        "review": ["no idea", "N/A", "not none", "none of the above", "ไม่รู้", "不知道"],
    },
    ("training/steps-per-epoch", "steps"): {
        "right": [
            "{k} updates per epoch", "{k} steps/epoch", "{k} iterations", "{k} ครั้ง", "{k}步", "{k} ជំហាន",
            "{k} steps in one epoch", "{k} ≈ 32850/48", "steps_per_epoch = {k}", "{k} ครั้งต่อรอบ",
        ],
        "review": ["{k} per batch", "{k} steps less one"],
    },
    ("training/total-updates", "mini"): {"right": ["{k} updates in all"], "review": ["{k} updates per epoch"]},
    ("training/read-log", "best"): {
        "right": [
            "after the fourth epoch", "epoch four", "第4轮", "第四个epoch", "รอบที่ ๔", "epoch ที่ 4", "ជុំទី៤",
            "Epoch #4",
        ],
        "wrong": ["the fifth", "第五轮", "สี่สิบ", "十四"],
        "review": ["before the fourth", "a fourth", "第4轮之前"],
    },
    ("convolution/receptive-field", "second"): {
        "right": [
            "{k}x{k}", "{k} × {k} pixels", "{k} by {k}", "RF = {k}x{k}", "{k}*{k}", "{k} pixels wide",
            "{k}×{k}像素", "receptive field is {k}x{k}", "{k} พิกเซล", "({k}, {k})", "a {k}x{k} patch",
            "{k} ({k}x{k})", "{k}乘{k}",
        ],
        "wrong": ["3x3", "(7, 7)"],
        "review": ["{k}x1", "{k}x{k}x3", "{k}²", "{k}x{k} = 121", "{k} squared"],
    },
    ("convolution/padding", "same"): {
        "right": [
            "({k},{k})", "padding=({k}, {k})", "p = {k}", "{k} on each side", "{k} pixels per side",
            "[{k}, {k}]", "ด้านละ {k}",
        ],
        "wrong": ["2x2"],
        "review": ["2*2", "({k},2)", "{k} in total"],
    },
    ("convolution/receptive-field", "more"): {
        "right": ["{k} convolutions"],
        "review": ["{k}x{k}", "{k}*{k}", "({k},{k})"],
    },
    ("data/predictions", "right"): {
        "right": [
            "80% = 0.8", "0.8 = 80%", "4/5 = 80% = 0.80", "80% = 4/5", "0.8 (80%)", "80%(4/5)", "ร้อยละ 80",
            "百分之80", "៨០ ភាគរយ", "accuracy: 80 %", "80 เปอร์เซ็นต์", "4/5 (80%)", "accuracy 80% = 0.8",
        ],
        "wrong": ["60% = 0.6"],
        "review": ["80% = 0.6", "error = 80%", "80% wrong", "70~80%"],
    },
    ("evaluation/bias-variance", "variance"): {
        "right": [
            "10.8 pp", "10.8pp", "10.8 percentage points", "10.8 % points", "10.8 p.p.", "10.8个百分点",
            "gap = 10.8 pts",
        ],
        "wrong": ["8 pp"],
    },
    ("evaluation/confusion-matrix", "p"): {
        "right": [
            "precision = {k}", "P = TP/(TP+FP) = {k}", "精确率约为{k}", "ประมาณ {k}", "{k} ≈ 0.5", "{k}左右",
        ],
        "review": ["recall = {k}", "{k} recall", "accuracy {k}", "F1 = {k}", "召回率={k}", "{k} pp"],
    },
    ("optimizers/schedules", "stepped"): {
        "right": ["3.13 x 10-3", "3.13×10−3", "3,13*10-3", "3.13e^-3", "lr = 3.13 x 10-3", "η = {k}"],
        "wrong": ["3.13 x 10-4"],
    },
    ("generative/autoencoder", "ratio"): {
        "right": [
            "40:1", "40.0 : 1", "40 to 1", "ratio 40:1", "400:10", "400:10 = 40:1", "40x", "40 times smaller",
            "40倍", "40 เท่า", "compression ratio = 40",
        ],
        "wrong": ["20:1"],
        "review": ["1:40", "40 times larger"],
    },
    ("recurrent/by-hand", "h1"): {
        "right": [
            "h1 = {k}", "h₁ ≈ {k}", "h_1 = tanh(-0.68) = {k}", "ลบ 0.592", "负0.592", "the hidden state is {k}",
        ],
        "review": ["h2 = {k}", "h^2 = {k}"],
    },
    ("losses/regression", "squared"): {
        "right": ["{k} min²", "MSE = {k} minutes squared", "mean squared error: {k}", "{k} minutes^2"],
        "review": ["MAE = {k}", "{k} squared", "RMSE = {k}"],
    },
    ("parameters/memory", "size"): {
        "right": ["{k} kB", "134996 bytes = {k} KB", "memory ≈ {k} kilobytes"],
        "review": ["MB: {k}", "{k} KB each"],
    },
    ("regularization/dropout", "kept"): {
        "right": ["{k} kept", "{k} outputs on average", "about {k} units are kept"],
        "review": ["{k} dropped"],
    },
    ("evaluation/threshold", "scores_first"): {
        "right": [
            "recall = {1}, precision = {0}", "precision = {0}, recall = {1}", "R={1} P={0}",
            "Recall: {1}\nPrecision: {0}", "recall {1}, precision {0}", "{1} (recall), {0} (precision)",
            "(recall, precision) = ({1}, {0})", "recall = 4/4 = 1; precision = 4/5 = 0.8",
            "召回率={1}，精确率={0}", "recall is {1} and precision is {0}",
            "{{'recall': {1}, 'precision': {0}}}", "recall and precision are {1} and {0}", "rec=100%, prec=80%",
            "- recall: {1}\n- precision: {0}", "{0} และ {1}", "recall = 1,0; precision = 0,8", "ตอบ {0}, {1}",
            "precision = TP/(TP+FP) = {0}, recall = TP/(TP+FN) = {1}", "**recall** = {1}, **precision** = {0}",
        ],
        "wrong": [
            "recall = {0}, precision = {1}", "{0} recall, {1} precision", "R/P = {0}/{1}", "[{0}, {1}] (R, P)",
            "RP = {0}, {1}",
        ],
        "review": [
            "accuracy = {0}, recall = {1}", "recall = {0}, {1}", "{0}, precision = {1}",
            "recall = {0}, recall = {1}", "[{0}, {1}] reversed", "[{0}, {1}] recall first", "a = {0}, b = {1}",
            "x1 = {0}, x2 = {1}",
        ],
    },
    ("evaluation/threshold", "counts_first"): {
        "right": [
            "FN={2}, TP={0}, FP={1}", "{1} FP, {2} FN, {0} TP", "TP/FP/FN = {0}/{1}/{2}",
            "fn {2} tp {0} fp {1}", "{0} true positives, {2} false negatives and {1} false positive",
            "TP：{0}，FN：{2}，FP：{1}",
        ],
        "wrong": ["TP={0}, FN={1}, FP={2}"],
        "review": ["TP={0}, FP={1}, TN={2}", "FP TP FN: {0} {1} {2}", "{0}{1}{2}"],
    },
    ("losses/regression", "spoiled"): {
        "right": ["MAE = {1}, MSE = {0}", "mean absolute error: {1}; mean squared error: {0}"],
        "wrong": ["MAE = {0}, MSE = {1}"],
    },
    ("normalization/undo", "restore"): {
        "right": [
            "β = {1}, γ = {0}", "\\beta={1}, \\gamma={0}", "beta {1} gamma {0}", "γ = √16 = 4, β = μ = -1",
        ],
        "wrong": ["β = {0}, γ = {1}"],
    },
    ("normalization/moving-average", "first"): {
        "right": [
            "var = {1}, mean = {0}", "σ² = {1}, μ = {0}", "moving_variance={1}, moving_mean={0}",
            "方差{1}，均值{0}",
        ],
        "review": ["σ = {1}, μ = {0}"],
    },
    ("foundations/neuron", "line"): {"right": ["c = {1}, m = {0}", "intercept {1}, slope {0}"]},
    ("foundations/neuron", "y"): {"right": ["{0}{1}{2}{3}", "(1,1): {3}, (1,0): {2}, (0,1): {1}, (0,0): {0}"]},
    ("foundations/perceptron-update", "first"): {
        "right": [
            "b={2}, w₁={0}, w₂={1}", "[b, w1, w2] = [{2}, {0}, {1}]", "w = {k}",
            "bias = {2}, w1 = {0}, w2 = {1}", "w = [{0}, {1}], b = {2}",
        ],
        "review": ["w0={0}, w1={1}, w2={2}"],
    },
    ("optimizers/minibatch-step", "dw"): {
        "right": ["dw2 = {1}, dw1 = {0}", "∂L/∂w₂ = {1}, ∂L/∂w₁ = {0}", "dL/dw = {k}", "∇L = {k}"],
    },
    ("losses/from-logits", "p"): {
        "right": [
            "p3={3}, p2={2}, p1={1}, p0={0}", "p1={0}, p2={1}, p3={2}, p4={3}", "softmax(z) = {k}",
            "probabilities: {k}",
        ],
        "review": ["class 1: {0}, class 2: {1}, class 3: {2}, class 4: {3}", "log probabilities: {k}"],
    },
    ("data/encoding", "hot"): {
        "right": ["000010", "[000010]", "๐๐๐๐๑๐", "one-hot: 000010", "000 010"],
        "wrong": ["000100", "00001", "10"],
    },
    ("convolution/output-shape", "pool"): {
        "right": [
            "{0}*{1}*{2}", "C={2}, H={0}, W={1}", "{2} channels, {0} rows, {1} columns", "CHW: {2}x{0}x{1}",
            "({2}, {0}, {1}) (C, H, W)", "高{0}，宽{1}，通道{2}", "กว้าง {1} สูง {0} ช่อง {2}",
            "{0}H x {1}W x {2}C", "H×W×C = {0}×{1}×{2}", "ขนาด {0}x{1}x{2}", "{0} x {1} x {2} channels",
        ],
        "wrong": ["C={0}, H={1}, W={2}", "{2}*{0}*{1}", "(C, H, W) = {k}"],
        "review": [
            "{k} channels first", "{k} per filter", "a={0}, b={1}, c={2}", "{0}-{1}-{2}", "{0}*{1}*{2} = 5760",
        ],
    },
    ("data/shapes", "flat"): {
        "right": ["9000*768", "(9000, 24x32)", "形状为(9000, 768)"],
        "wrong": ["9000*24*32"],
    },
    ("activations/derivatives", "value"): {"right": ["f'(0) = {k}"]},
    ("activations/graphs", "outputs"): {
        "right": ["[0, ∞)", "[0,+inf)", "ตอบ C", "选C", "ข้อ c ค่ะ", "ចម្លើយ៖ C"],
        "wrong": ["(0, ∞)", "(-1,1)"],
        "review": ["[-1, 1]", "-1, 1", "(0, 1]", "[0, ∞]", "ไม่ใช่ C"],
    },
    ("activations/graphs", "slope"): {"right": ["5", "#5", "图5"], "wrong": ["4"], "review": ["2", "second"]},
    ("training/learning-curves", "overfit"): {
        "right": ["3", "third", "the 3rd run", "run three", "第三个", "ที่ ๓"],
        "wrong": ["2"],
        "review": ["2 or 3", "2, 3", "not 3"],
    },
    ("training/learning-curves", "keep"): {
        "right": ["6", "after epoch 6"],
        "review": ["first", "before 6", "option 1"],
    },
    ("gradients/dead-units", "unit"): {
        "right": ["third", "3", "unit 3", "the third one", "ទីបី"],
        "wrong": ["second", "2"],
    },
    ("keras/workflow", "same"): {
        "right": ["1 and 2", "1, 2", "Listings 1 & 2", "A和B", "A และ B"],
        "partial": ["1"],
    },
    ("gradients/clipping", "direction"): {"wrong": ["both", "neither"]},
    ("losses/pairing", "activation_2"): {"right": ["none", "ไม่มี"]},
}
# fmt: on


def misjudged(question, name, texts_by_verdict):
    part = next(part for part in question.parts if part.name == name)
    entries = re.findall(r"-?[\d.]+", part.answer)
    return [
        (typed, expected, mark.verdict, mark.reason)
        for expected, texts in texts_by_verdict.items()
        for typed in (text.format(*entries, k=part.answer) for text in texts)
        if (mark := mark_question(question, {part.label: typed})[part.label]).verdict != expected
    ]


def drawn(template):
    return draw(Recipe(Bank().template(template), "1"))


@pytest.mark.parametrize(("template", "name"), CASES)
def test_unusual_answers_get_their_verdict(template, name):
    assert misjudged(drawn(template), name, CASES[template, name]) == []


@pytest.mark.parametrize(
    ("template", "name", "right", "review"),
    [
        (
            "evaluation/threshold",
            "scores_first",
            ["precision = {0}, recall = {1}", "P={0} R={1}", "scores: {k}"],
            ["recall = {0}, precision = {1}", "recall = {1}, precision = {0}", "recall: {k}", "R, P = {k}"],
        ),
        (
            "evaluation/threshold",
            "counts_first",
            ["TP={0}, FP={1}, FN={2}"],
            ["TP={0}, FN={1}, FP={2}", "FP/TP/FN = {k}", "FN FP TP: {k}", "{0} FN, {1} FP, {2} TP"],
        ),
        ("normalization/undo", "restore", ["γ = {0}, β = {1}"], ["β = {0}, γ = {1}", "β = {k}"]),
        ("convolution/output-shape", "pool", ["H={0}, W={1}, C={2}"], ["C={0}, H={1}, W={2}", "CHW = {k}"]),
        ("attention/decoding", "p", ["p1={0}, p2={1}, p3={2}, p4={3}"], ["p2={0}, p1={1}, p3={2}, p4={3}"]),
        (
            "convolution/by-hand",
            "pooled",
            ["row 1: {0}, {1}; row 2: {2}, {3}"],
            ["col 1: {0}, {1}; col 2: {2}, {3}"],
        ),
    ],
)
def test_a_key_without_names_takes_labels_only_in_a_known_order(template, name, right, review):
    question = drawn(template)
    part = next(part for part in question.parts if part.name == name)
    part.rule = structs.replace(part.rule, names=())
    assert misjudged(question, name, {"right": right, "review": review}) == []


def test_a_translated_question_lends_its_nouns_but_not_its_qualifiers():
    question = drawn("parameters/dense")
    question.text = "每个卷积核至少有十个系数以上。"
    cases = {"right": ["{k}个系数"], "review": ["{k}以上", "{k}个苹果", "每个卷积核{k}"]}
    assert misjudged(question, "first", cases) == []

"""Scripts as courses write them. Each leaves its model in `model`, and runs in real PyTorch after `IMPORTS`."""

IMPORTS = """import copy, math
from collections import OrderedDict
import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
"""

# By name: the input's shape, whether the engine can hold the chain, and the script.
CHAINS = {
    "sequential": ("1x28x28", True, """
        model = nn.Sequential(nn.Flatten(), nn.Linear(28 * 28, 64), nn.ReLU(), nn.Dropout(0.2), nn.Linear(64, 10))
    """),
    "named, added and appended": ("20", True, """
        from torch.nn import *
        model = Sequential(OrderedDict([('a', Linear(20, 8)), ('norm', BatchNorm1d(8)), ('act', Tanh())]))
        model.add_module('b', Linear(8, 6, bias=False))
        model.append(LeakyReLU(0.2)).append(Linear(6, 3))
        model.extend([LogSoftmax(dim=1)])
    """),
    "a pool used twice, and a training loop": ("3x32x32", True, """
        class Net(nn.Module):
            def __init__(self, classes=10):
                super(Net, self).__init__()
                self.conv1 = nn.Conv2d(3, 6, 5)
                self.pool = nn.MaxPool2d(2, 2)
                self.conv2 = nn.Conv2d(6, 16, 5)
                self.fc1, self.fc2 = nn.Linear(16 * 5 * 5, 12), nn.Linear(12, classes)

            def forward(self, x):
                x = self.pool(F.relu(self.conv1(x)))
                x = self.pool(F.relu(self.conv2(x)))
                x = x.view(-1, self.flat_features(x))
                return self.fc2(F.dropout(torch.relu(self.fc1(x)), 0.3, training=self.training))

            def flat_features(self, x):
                count = 1
                for size in x.size()[1:]:
                    count *= size
                return count

        device = torch.device('cuda' if torch.cuda.is_available() else 'cpu')
        model = Net(4).to(device)
        data = torch.utils.data.TensorDataset(torch.randn(4, 3, 32, 32), torch.zeros(4).long())
        loader = torch.utils.data.DataLoader(data, batch_size=2)
        optimizer = torch.optim.SGD(filter(lambda p: p.requires_grad, model.parameters()), lr=0.1)
        criterion, best = nn.CrossEntropyLoss(), float('inf')

        def train(model, loader):
            model.train()
            for i, (x, y) in enumerate(loader, 0):
                optimizer.zero_grad()
                loss = criterion(model(x.to(device)), y)
                loss += 1e-4 * sum(p.pow(2).sum() for p in model.parameters())
                loss.backward()
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
            return loss.item()

        for epoch in range(3):
            loss = train(model, loader)
            if loss < best:
                best, weights, kept = loss, copy.deepcopy(model.state_dict()), copy.deepcopy(model)
            print(f'{epoch}: {loss:.3f}', model)
        model.load_state_dict(weights)
    """),
    "layers from a table": ("3x16x16", True, """
        def make_layers(table, normalize):
            layers, channels = [], 3
            for v in table:
                if v == 'M':
                    layers += [nn.MaxPool2d(kernel_size=2, stride=2)]
                    continue
                layers += [nn.Conv2d(channels, v, kernel_size=3, padding=1)] + [nn.BatchNorm2d(v)] * normalize
                layers.append(nn.ReLU(inplace=True))
                channels = v
            return nn.Sequential(*layers)

        class VGG(nn.Module):
            def __init__(self, features):
                super().__init__()
                self.features, self.gap, self.head = features, nn.AdaptiveAvgPool2d((1, 1)), nn.Linear(8, 5)
                self.apply(self.start)

            def start(self, m):
                if isinstance(m, (nn.Conv2d, nn.Linear)):
                    nn.init.kaiming_normal_(m.weight)
                    if m.bias is not None:
                        m.bias.data.zero_()

            def forward(self, x):
                return self.head(torch.flatten(self.gap(self.features(x)), 1))

        model = VGG(make_layers({'A': [4, 'M', 8, 8, 'M']}['A'], 1))
        for p in model.features[:4].parameters():
            p.requires_grad = False
    """),
    "a list of modules": ("7", True, """
        class MLP(nn.Module):
            def __init__(self, sizes, act=nn.ELU):
                super().__init__()
                self.layers = nn.ModuleList(nn.Linear(a, b) for a, b in zip(sizes[:-1], sizes[1:]))
                self.act = act()

            def forward(self, x):
                for i, layer in enumerate(self.layers):
                    x = layer(x)
                    if i < len(self.layers) - 1:
                        x = self.act(x)
                return x
        model = MLP([7, 5, 4, 2])
        model.layers[0].requires_grad_(False)
    """),
    "a size found by trying": ("1x20x20", True, """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.body = nn.Sequential(nn.Conv2d(1, 4, (3, 5), stride=2, dilation=2), nn.Conv2d(4, 8, 3, groups=2))
                with torch.no_grad():
                    size = self.body(torch.zeros(1, 1, 20, 20)).view(1, -1).shape[1]
                self.fc = nn.Linear(size, 2)

            def forward(self, x):
                x = self.body(x)
                return F.log_softmax(self.fc(x.reshape(x.shape[0], -1)), dim=1)
        model = Net()
    """),
    "lazy": ("3x12x12", True, """
        model = nn.Sequential(
            nn.LazyConv2d(4, 3), nn.LazyBatchNorm2d(), nn.AvgPool2d(2), nn.Flatten(), nn.LazyLinear(3))
    """),
    "a decoder": ("6", True, """
        model = nn.Sequential(
            nn.Linear(6, 8 * 2 * 3), nn.Unflatten(1, (8, 2, 3)), nn.ConvTranspose2d(8, 4, 3, 2, 1, output_padding=1),
            nn.Upsample(scale_factor=2), nn.ZeroPad2d((1, 0, 2, 0)), nn.Conv2d(4, 1, 3, padding='same'), nn.Sigmoid())
    """),
    "stacked, last step": ("9x4", True, """
        class Net(nn.Module):
            def __init__(self, hidden, depth):
                super().__init__()
                self.hidden, self.depth = hidden, depth
                self.lstm = nn.LSTM(4, hidden, depth, batch_first=True, dropout=0.1)
                self.fc = nn.Linear(hidden, 1)

            def forward(self, x):
                h0 = torch.zeros(self.depth, x.size(0), self.hidden).to(x.device)
                out, _ = self.lstm(x, (h0, h0))
                return self.fc(out[:, -1, :])
        model = Net(5, 2)
    """),
    "both directions' last states": ("11", True, """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.embed = nn.Embedding(50, 6, padding_idx=0)
                self.conv = nn.Conv1d(6, 4, 3)
                self.gru = nn.GRU(4, 5, batch_first=True, bidirectional=True)
                self.fc = nn.Linear(2 * self.gru.hidden_size, 2)

            def forward(self, text):
                x = self.conv(self.embed(text).permute(0, 2, 1)).transpose(1, 2)
                _, h = self.gru(x)
                return self.fc(torch.cat((h[-2, :, :], h[-1, :, :]), dim=1))
        model = Net()
    """),
    "layers that the engine lacks, and one unused": ("2x15x15", False, """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.spare = nn.Linear(3, 3)
                self.body = nn.Sequential(
                    nn.Conv2d(2, 4, 3), nn.GroupNorm(2, 4), nn.PReLU(4), nn.MaxPool2d(2, ceil_mode=True),
                    nn.AdaptiveAvgPool2d(3))
                self.fc = nn.Linear(4, 1)

            def forward(self, x):
                return self.fc(self.body(x / 255).mean(dim=(2, 3))).squeeze(1)
        model = Net()
    """),
    "one layer twice": ("4", False, """
        shared = nn.Linear(4, 4)
        model = nn.Sequential(shared, nn.ReLU(), shared, *[nn.Linear(4, 4)] * 3)
    """),
}  # fmt: skip

# Models whose `forward` is no chain, or that have none.
OTHERS = {
    "residual": """
        class Block(nn.Module):
            expansion = 2

            def __init__(self, inputs, width, stride=1, norm=None):
                super().__init__()
                norm = norm or nn.BatchNorm2d
                self.conv = nn.Conv2d(inputs, width * self.expansion, 3, stride, 1, bias=False)
                self.bn = norm(width * 2)
                self.down = None
                if stride != 1 or inputs != width * self.expansion:
                    self.down = nn.Sequential(nn.Conv2d(inputs, width * 2, 1, stride), norm(width * 2))

            def forward(self, x):
                out = self.bn(self.conv(x))
                out += x if self.down is None else self.down(x)
                return out

        class ResNet(nn.Module):
            def __init__(self, block, depths):
                super().__init__()
                self.inputs = 3
                for i, depth in enumerate(depths):
                    setattr(self, f'layer{i + 1:01d}', self._make_layer(block, 4 * 2**i, depth))

            def _make_layer(self, block, width, depth):
                layers = []
                for stride in [2] + [1] * (depth - 1):
                    layers.append(block(self.inputs, width, stride))
                    self.inputs = width * block.expansion
                return nn.Sequential(*layers)

            def forward(self, x):
                return self.layer2(self.layer1(x))

        print(Block(3, 5)(torch.rand(2, 3, 8, 8)).shape)
        model = ResNet(Block, [2, 2])
        for name, p in model.named_parameters():
            p.requires_grad = 'bn' in name or name.startswith('layer2.1')
    """,
    "tied weights and a dataclass": """
        from dataclasses import dataclass

        @dataclass
        class Config:
            vocabulary: int = 65
            width: int = 8
            depth: int = 2
            bias: bool = True

        class GPT(nn.Module):
            def __init__(self, config):
                super().__init__()
                assert config.width % 2 == 0
                self.config = config
                self.parts = nn.ModuleDict(dict(
                    tokens=nn.Embedding(config.vocabulary, config.width),
                    blocks=nn.ModuleList([
                        nn.MultiheadAttention(config.width, 2, bias=config.bias) for _ in range(config.depth)]),
                    norm=nn.LayerNorm(config.width, bias=config.bias)))
                self.head = nn.Linear(config.width, config.vocabulary)
                self.parts.tokens.weight = self.head.weight
                self.places = nn.Parameter(torch.randn(1, 16, config.width) * 0.02)
                self.scale = nn.Parameter(torch.tensor(1.0), requires_grad=False)
                self.register_buffer('mask', torch.tril(torch.ones(16, 16)).view(1, 1, 16, 16))
        model = GPT(Config(depth=3, bias=False))
    """,
    "transformers": """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True, activation=F.gelu)
                self.encoder = nn.TransformerEncoder(self.layer, 3, nn.LayerNorm(8))
                self.whole = nn.Transformer(4, 2, 1, 2, dim_feedforward=6, batch_first=True)
                self.cross = nn.MultiheadAttention(8, 2, kdim=3, vdim=5, add_bias_kv=True)
        model = Net()
        model.encoder.layers[1].self_attn.out_proj.weight.requires_grad_(False)
    """,
    "what PyTorch does not count or freeze": """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.forgotten = [nn.Linear(3, 3), nn.Sequential(nn.Linear(3, 2))]
                self.plain = torch.randn(3, 3, requires_grad=True)
                self.fc, self.other = nn.Linear(3, 4), nn.Linear(4, 4)
                self.fc.requires_grad = False
                self.fc.weight.data.requires_grad = False
                self.other.bias = None
        model = Net()
    """,
    "rarer layers": """
        model = nn.ModuleDict({
            'a': nn.Bilinear(2, 3, 4), 'b': nn.LSTM(3, 6, 2, bidirectional=True, proj_size=2), 'c': nn.GRUCell(3, 4),
            'd': nn.RNN(3, 4, bias=False), 'e': nn.Conv3d(2, 4, (1, 2, 3)), 'f': nn.ConvTranspose1d(4, 6, 3, groups=2),
            'g': nn.InstanceNorm2d(3, affine=True), 'h': nn.RMSNorm([2, 3]), 'i': nn.EmbeddingBag(9, 2),
            'j': nn.BatchNorm1d(3, affine=False), 'k': nn.PixelShuffle(2),
            'l': nn.Embedding.from_pretrained(torch.tensor([[1.0, 2], [3, 4], [5, 6]])),
            'm': nn.ParameterList([torch.ones(2), nn.Parameter(torch.eye(3))]),
        })
        model['n'] = nn.Linear(np.prod((2, 3)), 2)
    """,
    "more of Python": """
        from itertools import chain, pairwise

        class Net(nn.Module):
            def __init__(self, width, sizes):
                nn.Module.__init__(self)
                sizes.reverse()
                first, *rest = sorted(sizes, reverse=True)
                pairs = pairwise([first, *sizes, rest[-1]])
                self.body = nn.Sequential(*chain.from_iterable((nn.Linear(*p), nn.BatchNorm1d(p[1])) for p in pairs))
                while width > 2:
                    self.body.append(nn.Linear(width, width // 2))
                    width //= 2
                self.back = nn.Parameter(self.body[0].weight.t())
                self.attention = nn.MultiheadAttention(4, 2)

        X = torch.randn(30, 16)
        model = Net(X[:20].shape[1], [3, 9, 5])
        for m in model.modules():
            if isinstance(m, nn.modules.batchnorm._BatchNorm) or type(m) == nn.Linear:
                m.bias.requires_grad = False
    """,
    "subclasses, copies and a new head": """
        class Scaled(nn.Linear):
            def __init__(self, *sizes, **options):
                super().__init__(*sizes, **options)
                self.gain = nn.Parameter(torch.Tensor(self.out_features))

        class Unit(nn.Sequential):
            def __init__(self, width):
                super().__init__(Scaled(width, width, bias=False), nn.ReLU())

        unit = Unit(3)
        model = nn.Sequential(*[copy.deepcopy(unit) for _ in range(3)], nn.Linear(3, 9))
        model.requires_grad_(False)
        model[-1] = nn.Linear(model[-1].in_features, 2)
        model.insert(0, nn.Linear(5, 3))
        model.pop(1)
    """,
}  # fmt: skip

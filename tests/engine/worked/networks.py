"""The worked examples that a Network solves."""

from types import SimpleNamespace

import numpy as np

from quizprop import engine
from quizprop.engine import BatchNormalization, Dense, Dropout, LayerNormalization, Network
from quizprop.engine.optimizers import SGD
from quizprop.engine.training import backpropagate
from tests.engine.worked import checks, f


def built(shape, *layers):
    return Network(shape, layers).build(np.random.RandomState(0))


@checks("zero-init")
def _(x, y, hidden_units, output_activation, loss, all_weights, hidden_activation):
    start = engine.Constant(all_weights)
    hidden = Dense(hidden_units, hidden_activation, kernel_initializer=start)
    output = Dense(1, output_activation, kernel_initializer=start)
    network = built((2,), hidden, output)
    return {
        "prediction": network.forward([x]).item(),
        "loss": backpropagate(network, [x], [y], loss)["loss"],
        "hidden_kernel_gradient": hidden.gradients["kernel"],
        "output_kernel_gradient": output.gradients["kernel"][:, 0],
        "output_bias_gradient": output.gradients["bias"].item(),
    }


@checks("batchnorm-2468", "batchnorm-undo", "batchnorm-batch-of-one")
def _(batch, gamma, beta, epsilon=1e-3, training=True):
    x = np.reshape(batch, (len(batch), -1))
    layer = BatchNormalization(epsilon=epsilon)
    network = built(x.shape[1:], layer)
    layer.weights["gamma"][:], layer.weights["beta"][:] = gamma, beta
    output = network.forward(x, training).reshape(np.shape(batch))
    return {"mean": f.batch_mean(batch), "variance": f.batch_variance(batch), "output": output}


@checks("moving-mean")
def _(moving_mean, batch_mean, momentum):
    layer = BatchNormalization(momentum=momentum)
    network = built((1,), layer)
    layer.weights["moving_mean"][:] = moving_mean
    network.forward([[batch_mean - 1], [batch_mean + 1]], training=True)
    return {"moving_mean": layer.weights["moving_mean"].item()}


@checks("layernorm-first")
def _(row, epsilon, gamma, beta):
    output = built((3,), LayerNormalization(epsilon=epsilon)).forward([row])[0]
    return {"std": f.layer_variance(row) ** 0.5, "output": f.scale_shift(output, gamma, beta)}


@checks("params-")
def _(input_shape, layers):
    network = Network(
        input_shape, [getattr(engine, layer.pop("type"))(**layer) for layer in map(dict, layers)]
    )
    norms = [row.params for row in network.rows if row.kind == "BatchNormalization"]
    return {
        "per_layer": [row.params for row in network.rows],
        "total": network.total,
        "trainable": network.trainable,
        "non_trainable": network.non_trainable,
        "summary_size": f.size_text(network.total),
        "bytes": f.memory_bytes(network.total),
        "first_kernel": f.element_count(network.rows[0].weight_shapes.get("kernel", 0)),
        "first_layer_percent": f.percent(network.rows[0].params, network.total),
        "input_bn_over_hidden_bn": norms and norms[0] / norms[-1],
    }


@checks("dropout-half", "dropout-sum")
def _(activations, rate, keep_mask):
    output, inference = (
        f.dropout(activations, keep_mask, rate),
        built((4,), Dropout(rate)).forward([activations]),
    )
    return {"output": output, "sum": output.sum(), "mean": output.mean(), "inference_output": inference[0]}


@checks("two-neuron")
def _(x, y, weights, hidden_activation, output_activation, loss, learning_rate):
    def named(arrays):
        values = np.concatenate(arrays, axis=None)
        return dict(zip(["w_xg1", "w_xg2", "w_xg0", "w_gf1", "w_gf0"], values, strict=True))

    g, out, w = Dense(1, hidden_activation), Dense(1, output_activation), SimpleNamespace(**weights)
    network = built((2,), g, out)
    network.set_weights([[[w.w_xg1], [w.w_xg2]], [w.w_xg0], [[w.w_gf1]], [w.w_gf0]])
    hidden, y_hat = network.activations([x])
    network.backward(f.squared_error_gradient(y, y_hat) / 2)
    found = {
        "g": hidden.item(),
        "y_hat": y_hat.item(),
        "gradients_if_loss_is_halved": named(network.gradients()),
    }
    found |= backpropagate(network, [x], [y], "mse")
    found |= {"z_g": g.z.item(), "z_f": out.z.item(), "delta_g": g.delta.item(), "delta_f": out.delta.item()}
    SGD(learning_rate).apply(network.gradients(), network.trainable_weights())
    return found | {"gradients": named(network.gradients()), "updated_weights": named(network.get_weights())}

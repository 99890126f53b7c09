"""The worked examples that plain functions solve."""

import numpy as np

from quizprop.engine.activations import activate
from tests.engine.worked import checks, f


@checks("mean-variance")
def _(values, divisor):
    mean, variance = f.batch_mean(values), f.batch_variance(values)
    return {
        "mean": mean,
        "variance": variance,
        "std": f.restoring_gamma(variance),
        "z_scores": f.normalize(values, mean, variance),
    }


@checks("dice")
def _(sides, dice):
    return {"variance": [f.sum_variance([1] * n, f.batch_variance(range(1, sides + 1))) for n in dice]}


@checks("normal-within")
def _(mean, variance, interval):
    return {"probability": f.normal_within(f.normalize(interval[1], mean, variance))}


@checks("chain-0", "chain-1")
def _(factor, multiplications):
    product = f.chain_product(factor, multiplications)
    return {"product": product, "percent_lost": f.percent_lost(product), "times_smaller": 1 / product}


@checks("chain-ratio")
def _(factors, multiplications):
    return {"ratio": np.divide(*f.chain_product(factors, multiplications))}


@checks("sigmoid-derivative", "saturation")
def _(z):
    slopes = {
        "derivative": f.sigmoid_slope(z),
        "sigmoid_derivative": f.sigmoid_slope(z),
        "tanh_derivative": f.tanh_slope(z),
    }
    return dict(sigmoid=f.sigmoid(z), tanh=activate("tanh", z), **slopes)


@checks("clip-by-value")
def _(gradient, clipvalue):
    return {"clipped": f.clip_by_value(gradient, clipvalue)}


@checks("clip-by-norm")
def _(gradient, clipnorm, tensors):
    clipped, norm = f.clip_by_norm(gradient, clipnorm), np.linalg.norm(gradient)
    return {
        "norm": norm,
        "scale": f.clip_scale(norm, clipnorm),
        "clipped": clipped,
        "clipped_norm": np.linalg.norm(clipped),
    }


@checks("preactivation")
def _(inputs, input_value, weight_mean, weight_variance, bias):
    variance = f.preactivation_variance(inputs, weight_variance, input_value**2)
    mean, std = f.preactivation_mean(inputs, weight_mean, input_value, bias), variance**0.5
    return {
        "mean": mean,
        "variance": variance,
        "std": std,
        "sigmoid_derivative_at_one_std": f.sigmoid_slope(std),
    }


@checks("initializer-variances")
def _(fan_in, fan_out):
    variances = {scheme: f.scheme_variance(scheme, fan_in, fan_out) for scheme in ("lecun", "glorot", "he")}
    return {
        s: {"variance": v, "std": v**0.5, "uniform_limit": f.uniform_limit(v)} for s, v in variances.items()
    }


@checks("glorot-uniform")
def _(fan_in, fan_out):
    limit = f.uniform_limit(f.glorot_variance(fan_in, fan_out))
    return {"limit": limit, "wrong_without_root": limit**2}


@checks("relu-variance")
def _(width, weight_variance, activation):
    factor = f.relu_variance_factor(width, weight_variance)
    return {"factor_per_layer": factor} | {
        f"after_{n}_multiplications": f.chain_product(factor, n) for n in (9, 10)
    }


@checks("moving-average")
def _(old, new, weight_on_old):
    return {"value": f.moving_average(old, new, weight_on_old)}


@checks("batchnorm-training-time")
def _(without_bn, with_bn):
    # A plain product, for which the engine has no function of its own.
    return {"seconds_without": np.prod([*without_bn.values()]), "seconds_with": np.prod([*with_bn.values()])}


@checks("batchnorm-column")
def _(matrix, rows):
    return {"means": f.batch_mean(matrix), "variances": f.batch_variance(matrix)}


@checks("layernorm-row")
def _(matrix, rows):
    return {"means": f.layer_mean(matrix), "variances": f.layer_variance(matrix)}


@checks("steps-")
def _(samples, validation_split, batch_size, epochs):
    rows = f.training_rows(samples, validation_split)
    return {
        "train_samples": rows,
        "validation_samples": f.validation_rows(samples, validation_split),
        "steps_per_epoch": f.steps_per_epoch(rows, batch_size),
        "total_updates": f.total_updates(rows, batch_size, epochs),
    }


@checks("evaluate-steps")
def _(samples, batch_size):
    return {"steps": f.steps_per_epoch(samples, batch_size), "last_batch": f.last_batch(samples, batch_size)}


@checks("iterations-per-epoch")
def _(samples, batch_size, iterations):
    steps = f.steps_per_epoch(samples, batch_size)
    epochs = f.epochs_from_updates(iterations, steps)
    return {"iterations_per_epoch": steps, "epochs": epochs, "accuracy_reports": np.ceil(epochs)}


@checks("train-test-split")
def _(samples, test_size):
    return {
        "train": samples - f.held_out_rows(samples, test_size),
        "test": f.held_out_rows(samples, test_size),
    }


@checks("flatten-shapes")
def _(shapes):
    return {"flattened": [f.flat_shape(shape) for shape in shapes]}


@checks("pixel-scaling")
def _(pixels, dtype, divisor):
    scaled = f.scale_pixels(np.array(pixels, dtype), divisor)
    return {"true_division": scaled, "floor_division": np.floor(scaled)}


@checks("one-hot")
def _(labels, num_classes):
    return {"one_hot": f.one_hot(labels, num_classes)}


@checks("label-storage")
def _(samples, classes):
    values = f.one_hot(np.zeros(samples), classes).size
    return {"one_hot_values": values, "integer_values": f.element_count([samples]), "ratio": values / samples}


@checks("softmax-prediction", "sigmoid-prediction")
def _(output):
    best = f.predicted_classes(output)
    return {"argmax": best, "sum": sum(output), "sum_of_others": np.delete(output, best).sum()}


@checks("softmax-of-three")
def _(logits):
    return {"softmax": f.softmax(logits)}


@checks("cross-entropy")
def _(one_hot, label, probabilities):
    return {
        "categorical_nats": f.cross_entropy(one_hot, probabilities),
        "sparse_nats": f.sparse_cross_entropy(label, probabilities),
        "bits": f.cross_entropy_bits(one_hot, probabilities),
    }


@checks("binary-cross-entropy")
def _(label, probability):
    return {"loss": f.binary_cross_entropy(label, probability)}


@checks("entropy")
def _(probabilities):
    return {"bits": f.entropy_bits(probabilities), "nats": f.entropy(probabilities)}


@checks("dropout-keep")
def _(rates):
    return {"keep_probability": f.keep_probability(rates), "scale": f.dropout_scale(rates)}


@checks("l1-l2")
def _(weights, factor):
    return {
        "l2": f.l2_penalty(weights, factor),
        "l1": f.l1_penalty(weights, factor),
        "l2_gradient": f.l2_gradient(weights, factor),
    }


@checks("squared-error-forms")
def _(targets, outputs):
    pair = targets, outputs
    summed = f.squared_error(*pair).sum(axis=1).mean()
    return {
        "keras_mse": f.mse(*pair),
        "half_sum": f.half_squared_error(*pair),
        "sum_over_outputs_mean_over_samples": summed,
    }


@checks("early-stopping")
def _(val_loss, patience, min_delta, restore_best_weights, first_epoch):
    watched = val_loss, patience, min_delta
    return {"epochs_run": f.stopping_epoch(*watched), "restored_epoch": f.restored_epoch(*watched)}

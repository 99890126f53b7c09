"""The parameters of the Keras calls that are understood, as Python would declare them.

Tests hold this table to real Keras. Parameters after `*` are those a call takes through `**kwargs`.
"""

from quizprop.source.values import words

_LAYER = "name=None, dtype=None, trainable=True, input_shape=None, input_dim=None"
_STARTS = "kernel_initializer='glorot_uniform', bias_initializer='zeros'"
_PENALTIES = "bias_regularizer=None, activity_regularizer=None"
_WEIGHTS = (
    f"activation=None, use_bias=True, {_STARTS}, kernel_regularizer=None, {_PENALTIES}, "
    "kernel_constraint=None, bias_constraint=None"
)
_WINDOW = "filters, kernel_size, strides=1, padding='valid'"
_RECURRENT_STARTS = (
    "use_bias=True, kernel_initializer='glorot_uniform', recurrent_initializer='orthogonal', "
    "bias_initializer='zeros'"
)
_RECURRENT = (
    f"kernel_regularizer=None, recurrent_regularizer=None, {_PENALTIES}, kernel_constraint=None, "
    "recurrent_constraint=None, bias_constraint=None, dropout=0.0, recurrent_dropout=0.0"
)
_SEQUENCES = "return_sequences=False, return_state=False, go_backwards=False, stateful=False, unroll=False"
_GATED = f"units, activation='tanh', recurrent_activation='sigmoid', {_RECURRENT_STARTS}"
_SCALE = "epsilon=0.001, center=True, scale=True, beta_initializer='zeros', gamma_initializer='ones'"
_SCALE_LIMITS = "beta_regularizer=None, gamma_regularizer=None, beta_constraint=None, gamma_constraint=None"
_FILL = "fill_mode='reflect', interpolation='bilinear', seed=None, fill_value=0.0, data_format=None"

_LAYERS = {
    "Dense": f"units, {_WEIGHTS}, lora_rank=None",
    "Activation": "activation",
    "ReLU": "max_value=None, negative_slope=0.0, threshold=0.0",
    "LeakyReLU": "negative_slope=0.3, *, alpha=None",
    "ELU": "alpha=1.0",
    "Softmax": "axis=-1",
    "Dropout AlphaDropout": "rate, noise_shape=None, seed=None",
    "GaussianDropout": "rate, seed=None",
    "GaussianNoise": "stddev, seed=None",
    "Flatten": "data_format=None",
    "Reshape": "target_shape",
    "Rescaling": "scale, offset=0.0",
    "RandomFlip": "mode='horizontal_and_vertical', seed=None, data_format=None",
    "RandomRotation": f"factor, {_FILL}",
    "RandomZoom": f"height_factor, width_factor=None, {_FILL}",
    "BatchNormalization": f"axis=-1, momentum=0.99, {_SCALE}, moving_mean_initializer='zeros', "
    f"moving_variance_initializer='ones', {_SCALE_LIMITS}, renorm=False",
    "LayerNormalization": f"axis=-1, {_SCALE}, {_SCALE_LIMITS}",
    "Conv1D Conv2D": f"{_WINDOW}, data_format=None, dilation_rate=1, groups=1, {_WEIGHTS}",
    "Conv1DTranspose Conv2DTranspose": f"{_WINDOW}, output_padding=None, data_format=None, "
    f"dilation_rate=1, {_WEIGHTS}",
    "SeparableConv1D SeparableConv2D": f"{_WINDOW}, data_format=None, dilation_rate=1, depth_multiplier=1, "
    "activation=None, use_bias=True, depthwise_initializer='glorot_uniform', "
    "pointwise_initializer='glorot_uniform', bias_initializer='zeros', depthwise_regularizer=None, "
    f"pointwise_regularizer=None, {_PENALTIES}",
    "DepthwiseConv2D": "kernel_size, strides=1, padding='valid', depth_multiplier=1, data_format=None, "
    "dilation_rate=1, activation=None, use_bias=True, depthwise_initializer='glorot_uniform', "
    f"bias_initializer='zeros', depthwise_regularizer=None, {_PENALTIES}",
    "MaxPooling1D MaxPooling2D": "pool_size=2, strides=None, padding='valid', data_format=None",
    "AveragePooling1D AveragePooling2D": "pool_size, strides=None, padding='valid', data_format=None",
    "GlobalMaxPooling1D GlobalMaxPooling2D GlobalAveragePooling1D GlobalAveragePooling2D": (
        "data_format=None, keepdims=False"
    ),
    "ZeroPadding1D ZeroPadding2D": "padding=1, data_format=None",
    "UpSampling2D": "size=2, data_format=None, interpolation='nearest'",
    "SimpleRNN": f"units, activation='tanh', {_RECURRENT_STARTS}, {_RECURRENT}, {_SEQUENCES}, seed=None",
    "GRU": f"{_GATED}, {_RECURRENT}, seed=None, {_SEQUENCES}, reset_after=True, use_cudnn='auto'",
    "LSTM": f"{_GATED}, unit_forget_bias=True, {_RECURRENT}, seed=None, {_SEQUENCES}, use_cudnn='auto'",
    "Bidirectional": "layer, merge_mode='concat', weights=None, backward_layer=None",
    "MultiHeadAttention": "num_heads, key_dim, value_dim=None, dropout=0.0, use_bias=True, output_shape=None",
}

_CLIPPING = "clipnorm=None, clipvalue=None, global_clipnorm=None, use_ema=False, *, name=None, decay=None"
_UPDATE = f"weight_decay=None, {_CLIPPING}"
_MOMENTS = "beta_1=0.9, beta_2=0.999, epsilon=1e-7"
_REDUCTION = "reduction='sum_over_batch_size'"
_NAMED = "name=None, dtype=None"
_ERRORS = "MeanSquaredError MeanAbsoluteError MeanAbsolutePercentageError MeanSquaredLogarithmicError"
_INPUT = "shape=None, batch_size=None, dtype=None, sparse=None, ragged=None, batch_shape=None"
_WORDS = "num_words=None, skip_top=0, maxlen=None"
_MARKERS = "seed=113, start_char=1, oov_char=2, index_from=3"

_MODULES = {
    "keras.layers": {
        **{
            names: f"{own}, {_LAYER}" if "*" in own else f"{own}, *, {_LAYER}"
            for names, own in _LAYERS.items()
        },
        # Its own input_dim hides the one that every layer takes.
        "Embedding": "input_dim, output_dim, embeddings_initializer='uniform', embeddings_regularizer=None, "
        "embeddings_constraint=None, mask_zero=False, weights=None, lora_rank=None, *, input_length=None, "
        + _LAYER.removesuffix(", input_dim=None"),
        "SpatialDropout1D": f"rate, seed=None, {_NAMED}",
        "SpatialDropout2D": f"rate, data_format=None, seed=None, {_NAMED}",
        "Input": f"{_INPUT}, name=None",
        "InputLayer": f"{_INPUT}, *, name=None, input_shape=None",
    },
    "keras.models": {
        "Sequential": "layers=None, trainable=True, name=None",
        "load_model": "filepath, custom_objects=None, compile=True, safe_mode=True",
        "save_model": "model, filepath, overwrite=True",
    },
    "keras.initializers": {
        "Zeros Ones": "",
        "Constant": "value=0.0",
        "Identity": "gain=1.0",
        "Orthogonal": "gain=1.0, seed=None",
        "RandomNormal TruncatedNormal": "mean=0.0, stddev=0.05, seed=None",
        "RandomUniform": "minval=-0.05, maxval=0.05, seed=None",
        "VarianceScaling": "scale=1.0, mode='fan_in', distribution='truncated_normal', seed=None",
        "GlorotNormal GlorotUniform HeNormal HeUniform LecunNormal LecunUniform": "seed=None",
    },
    "keras.regularizers": {"L1": "l1=0.01", "L2": "l2=0.01", "L1L2": "l1=0.0, l2=0.0"},
    "keras.constraints": {"MaxNorm": "max_value=2, axis=0", "UnitNorm": "axis=0", "NonNeg": ""},
    "keras.optimizers": {
        "SGD": f"learning_rate=0.01, momentum=0.0, nesterov=False, {_UPDATE}",
        "Adam": f"learning_rate=0.001, {_MOMENTS}, amsgrad=False, {_UPDATE}",
        "AdamW": f"learning_rate=0.001, weight_decay=0.004, {_MOMENTS}, amsgrad=False, {_CLIPPING}",
        "Nadam Adamax": f"learning_rate=0.001, {_MOMENTS}, {_UPDATE}",
        "RMSprop": f"learning_rate=0.001, rho=0.9, momentum=0.0, epsilon=1e-7, centered=False, {_UPDATE}",
        "Adagrad": f"learning_rate=0.001, initial_accumulator_value=0.1, epsilon=1e-7, {_UPDATE}",
        "Adadelta": f"learning_rate=0.001, rho=0.95, epsilon=1e-7, {_UPDATE}",
    },
    "keras.optimizers.schedules": {
        "ExponentialDecay InverseTimeDecay": "initial_learning_rate, decay_steps, decay_rate, "
        "staircase=False, name=None",
        "CosineDecay": "initial_learning_rate, decay_steps, alpha=0.0, name=None, warmup_target=None, "
        "warmup_steps=0",
    },
    "keras.losses": {
        f"{_ERRORS} KLDivergence Hinge": f"{_REDUCTION}, {_NAMED}",
        "Huber": f"delta=1.0, {_REDUCTION}, {_NAMED}",
        "BinaryCrossentropy CategoricalCrossentropy": "from_logits=False, label_smoothing=0.0, axis=-1, "
        f"{_REDUCTION}, {_NAMED}",
        "SparseCategoricalCrossentropy": f"from_logits=False, ignore_class=None, {_REDUCTION}, axis=-1, "
        f"label_smoothing=0.0, {_NAMED}",
    },
    "keras.metrics": {
        f"{_ERRORS} RootMeanSquaredError Accuracy CategoricalAccuracy SparseCategoricalAccuracy": _NAMED,
        "BinaryAccuracy": f"{_NAMED}, threshold=0.5",
        "TopKCategoricalAccuracy SparseTopKCategoricalAccuracy": f"k=5, {_NAMED}",
        "Precision Recall": f"thresholds=None, top_k=None, class_id=None, {_NAMED}",
        "AUC": f"num_thresholds=200, curve='ROC', summation_method='interpolation', {_NAMED}",
    },
    "keras.callbacks": {
        "EarlyStopping": "monitor='val_loss', min_delta=0, patience=0, verbose=0, mode='auto', "
        "baseline=None, restore_best_weights=False, start_from_epoch=0",
        "ModelCheckpoint": "filepath, monitor='val_loss', verbose=0, save_best_only=False, "
        "save_weights_only=False, mode='auto', save_freq='epoch', initial_value_threshold=None",
        "ReduceLROnPlateau": "monitor='val_loss', factor=0.1, patience=10, verbose=0, mode='auto', "
        "min_delta=0.0001, cooldown=0, min_lr=0.0",
        "LearningRateScheduler": "schedule, verbose=0",
        "CSVLogger": "filename, separator=',', append=False",
    },
    "keras.utils": {
        "to_categorical": "x, num_classes=None",
        "pad_sequences": "sequences, maxlen=None, dtype='int32', padding='pre', truncating='pre', value=0.0",
        "set_random_seed": "seed",
    },
    "keras.datasets.mnist": {"load_data": "path='mnist.npz'"},
    "keras.datasets.fashion_mnist": {"load_data": ""},
    "keras.datasets.cifar10": {"load_data": ""},
    "keras.datasets.cifar100": {"load_data": "label_mode='fine'"},
    "keras.datasets.imdb": {"load_data": f"path='imdb.npz', {_WORDS}, {_MARKERS}"},
    "keras.datasets.reuters": {"load_data": f"path='reuters.npz', {_WORDS}, test_split=0.2, {_MARKERS}"},
    "keras.datasets.boston_housing": {"load_data": "path='boston_housing.npz', test_split=0.2, seed=113"},
    "": {  # methods of a model
        "add": "self, layer, rebuild=True",
        "build": "self, input_shape=None",
        "compile": "self, optimizer='rmsprop', loss=None, loss_weights=None, metrics=None, "
        "weighted_metrics=None, run_eagerly=False",
        "fit": "self, x=None, y=None, batch_size=None, epochs=1, verbose='auto', callbacks=None, "
        "validation_split=0.0, validation_data=None, shuffle=True, class_weight=None, sample_weight=None, "
        "initial_epoch=0, steps_per_epoch=None",
        "evaluate": "self, x=None, y=None, batch_size=None, verbose='auto', sample_weight=None, steps=None, "
        "callbacks=None, return_dict=False",
        "predict": "self, x, batch_size=None, verbose='auto', steps=None, callbacks=None",
        "save save_weights": "self, filepath, overwrite=True",
        "load_weights": "self, filepath, skip_mismatch=False",
    },
}

SIGNATURES = {
    f"{module}.{name}": parameters
    for module, members in _MODULES.items()
    for names, parameters in members.items()
    for name in names.split()
}

# Real parameters that no course uses. They are accepted by name, and their effect is not judged.
RARE_PARAMETERS = frozenset(
    words("""
    autocast activity_regularizer lora_alpha quantization_config renorm_clipping renorm_momentum synchronized
    depthwise_constraint pointwise_constraint bias_constraint attention_axes sliding_window flash_attention
    kernel_initializer bias_initializer kernel_regularizer bias_regularizer kernel_constraint use_gate seed
    tensor input_tensor optional zipped input_axes output_axes ema_momentum ema_overwrite_frequency
    loss_scale_factor gradient_accumulation_steps from_sorted_ids thresholds multi_label num_labels
    label_weights from_logits steps_per_execution jit_compile auto_scale_loss validation_steps
    validation_batch_size validation_freq max_shard_size
    """)
)

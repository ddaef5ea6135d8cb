# What every configuration shares.
custom_imports: {imports: [tdbench.reference_models]}
default_scope: mmocr
randomness: {seed: 0}
env_cfg: {mp_cfg: {mp_start_method: fork, opencv_num_threads: 0}}
log_processor: {by_epoch: false, window_size: 50}
default_hooks:
  checkpoint: {type: ResumeHook, seconds: 300, select: false}
  logger: {type: LoggerHook, interval: 50, log_metric_by_epoch: false}
model:
  data_preprocessor:
    type: TextDetDataPreprocessor
    mean: [123.675, 116.28, 103.53]
    std: [58.395, 57.12, 57.375]
    bgr_to_rgb: true
    pad_size_divisor: 32
train_cfg: {type: BudgetLoop, validations: 4}
train_dataloader:
  sampler: {type: InfiniteSampler}
  dataset: {type: LabelledImages}
test_cfg: {type: TestLoop}
test_evaluator: {type: TextDetectionMetric}
test_dataloader:
  batch_size: 1
  sampler: {type: DefaultSampler, shuffle: false}
  dataset:
    type: LabelledImages
    test_mode: true
    pipeline:
      - {type: LoadImageFromFile, color_type: color_ignore_orientation}
      - {type: FitToScale, scale: [1280, 720]}
      # After the resize, so that labels stay in stored pixels.
      - {type: LoadOCRAnnotations, with_polygon: true}
      - {type: PackTextDetInputs, meta_keys: [img_path, ori_shape, img_shape, scale_factor]}

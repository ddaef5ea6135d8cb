# The network and loss of MMOCR's dbnet_resnet18_fpnc.
_base_: lite-training.yaml
model:
  type: PeerDBNet
  backbone: {out_indices: [0, 1, 2, 3]}
  neck: {type: FPNC, in_channels: [64, 128, 256, 512], lateral_channels: 256}
  det_head:
    type: DBHead
    in_channels: 256
    module_loss: {type: DBModuleLoss}
    postprocessor: {type: DBPostprocessor}

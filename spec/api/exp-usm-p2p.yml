# Facts of the oneAPI Unified Runtime API (see NOTICE), written by `urcts spec import`.
# A re-import replaces this file.
---
type: header
ordinal: "99"
---
type: enum
name: $x_device_info_t
typed_etors: true
extend: true
etors:
  - { name: USM_P2P_SUPPORT_EXP, value: "0x4000", desc: "[$x_bool_t]" }
---
type: enum
class: $xUsmP2P
name: $x_exp_peer_info_t
typed_etors: true
etors:
  - { name: UR_PEER_ACCESS_SUPPORT, desc: "[int]" }
  - { name: UR_PEER_ATOMICS_SUPPORT, desc: "[int]" }
---
type: function
ordinal: "0"
class: $xUsmP2P
name: EnablePeerAccessExp
params:
  - { name: commandDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: peerDevice, type: $x_device_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_SUCCESS
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC
---
type: function
ordinal: "0"
class: $xUsmP2P
name: DisablePeerAccessExp
params:
  - { name: commandDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: peerDevice, type: $x_device_handle_t, desc: "[in]" }
returns:
  - $X_RESULT_SUCCESS
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC
---
type: function
ordinal: "0"
class: $xUsmP2P
name: PeerAccessGetInfoExp
params:
  - { name: commandDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: peerDevice, type: $x_device_handle_t, desc: "[in]" }
  - { name: propName, type: $x_exp_peer_info_t, desc: "[in]" }
  - { name: propSize, type: size_t, desc: "[in]" }
  - { name: pPropValue, type: "void*", desc: "[out][optional][typename(propName, propSize)]" }
  - { name: pPropSizeRet, type: "size_t*", desc: "[out][optional]" }
returns:
  - $X_RESULT_ERROR_UNSUPPORTED_ENUMERATION
  - $X_RESULT_ERROR_INVALID_SIZE:
      - "`propSize == 0 && pPropValue != NULL`"
  - $X_RESULT_ERROR_INVALID_NULL_POINTER:
      - "`propSize != 0 && pPropValue == NULL`"
      - "`pPropValue == NULL && pPropSizeRet == NULL`"
  - $X_RESULT_SUCCESS
  - $X_RESULT_ERROR_ADAPTER_SPECIFIC

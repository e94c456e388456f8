# What earlier revisions say in other words.

# Each enumerator's former name, and today's.
enumerators:
  ur_device_info_t:
    HOST_PIPE_READ_WRITE_SUPPORTED: HOST_PIPE_READ_WRITE_SUPPORT
    IMAGE_SUPPORTED: IMAGE_SUPPORT
  ur_result_t:
    ERROR_IMAGE_FORMAT_NOT_SUPPORTED: ERROR_UNSUPPORTED_IMAGE_FORMAT
  ur_usm_migration_flags_t:
    DEFAULT: HOST_TO_DEVICE

# Each former parameter, and how to make it from today's: "&p" is a list of only p, "*p" is the only
# element of p, and a number is itself. A parameter that has kept its name and type needs no entry.
parameters:
  urEnqueueKernelLaunchWithArgsExp:
    numPropsInLaunchPropList: "0"
    launchPropList: "0"
  urPlatformGet:
    phAdapters: "&hAdapter"
    NumAdapters: "1"
  urProgramCreateWithBinary:
    hDevice: "*phDevices"
    size: "*pLengths"
    pBinary: "*ppBinaries"

# Until July 2024, urKernelSetArgPointer took a pointer to the pointer. Only these words of the
# parameter's description tell.
indirect: location holding the argument value. If null

# Functions that upstream has removed. Any other that urcts does not know is new, and gets cases.
retired:
  - urBindlessImagesDestroyExternalSemaphoreExp
  - urBindlessImagesImportExternalSemaphoreOpaqueFDExp
  - urBindlessImagesImportOpaqueFDExp
  - urBindlessImagesReleaseInteropExp
  - urCommandBufferCommandGetInfoExp
  - urCommandBufferEnqueueExp
  - urCommandBufferReleaseCommandExp
  - urCommandBufferRetainCommandExp
  - urEnqueueCooperativeKernelLaunchExp
  - urEnqueueKernelLaunch
  - urEnqueueKernelLaunchCustomExp
  - urKernelSetArgLocal
  - urKernelSetArgMemObj
  - urKernelSetArgPointer
  - urKernelSetArgSampler
  - urKernelSetArgValue
  - urKernelSuggestMaxCooperativeGroupCountExp
  - urTensorMapEncodeIm2ColExp
  - urTensorMapEncodeTiledExp
  - urUSMPoolSetThresholdExp

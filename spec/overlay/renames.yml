# What earlier revisions say in other words.

# Each function's former name, and today's.
functions:
  urCommandBufferEnqueueExp: urEnqueueCommandBufferExp

# Each enumerator's former name, and today's.
enumerators:
  ur_command_t:
    COMMAND_BUFFER_ENQUEUE_EXP: ENQUEUE_COMMAND_BUFFER_EXP
  ur_device_info_t:
    HOST_PIPE_READ_WRITE_SUPPORTED: HOST_PIPE_READ_WRITE_SUPPORT
    IMAGE_SUPPORTED: IMAGE_SUPPORT
  ur_result_t:
    ERROR_IMAGE_FORMAT_NOT_SUPPORTED: ERROR_UNSUPPORTED_IMAGE_FORMAT
  ur_usm_migration_flags_t:
    DEFAULT: HOST_TO_DEVICE

# Each former parameter, and how to make it from today's. One that has kept its name and type needs no entry.
#   "&p"        a list of only p
#   "*p"        the only element of p
#   "p[].m"     the member m of an element of p; the function is called once for each element
#   "platform"  the platform of the device under test
#   a number    itself
parameters:
  urCommandBufferUpdateKernelLaunchExp:
    hCommand: "pUpdateKernelLaunch[].hCommand"
  urDeviceCreateWithNativeHandle:
    hPlatform: platform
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

# Today's parameters that a revision may lack, since its adapters told the same from the others.
implied:
  urBindlessImagesImageCopyExp: [imageCopyInputTypes]

# Device queries that are younger than what they advertise, and what tells of it in a revision without them.
#   always     nothing does: the functions were not optional yet
#   extension  this name among the device's extensions
#   query      this boolean query, which stands for all of these flags
capabilities:
  COMMAND_BUFFER_SUPPORT_EXP: { extension: ur_exp_command_buffer }
  COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP:
    query:
      name: COMMAND_BUFFER_UPDATE_SUPPORT_EXP
      flags: [KERNEL_ARGUMENTS, LOCAL_WORK_SIZE, GLOBAL_WORK_SIZE, GLOBAL_WORK_OFFSET]
  PROGRAM_SET_SPECIALIZATION_CONSTANTS: always
  USM_POOL_SUPPORT: always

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

//! Values print as C spells them.

use urcts_api::*;

#[test]
fn values_print_as_in_c() {
    assert_eq!(ur_result_t::ERROR_INVALID_SIZE.to_string(), "UR_RESULT_ERROR_INVALID_SIZE");
    assert_eq!(format!("{:?}", ur_device_type_t::GPU), "UR_DEVICE_TYPE_GPU");
    assert_eq!(ur_api_version_t::_0_12.to_string(), "UR_API_VERSION_0_12");
    assert_eq!(ur_device_type_t(0x7777).to_string(), "0x7777");
    assert_eq!(
        (ur_map_flags_t::READ | ur_map_flags_t::WRITE | ur_map_flags_t(0x100)).to_string(),
        "UR_MAP_FLAG_READ | UR_MAP_FLAG_WRITE | 0x100"
    );
    assert_eq!(ur_map_flags_t(0).to_string(), "0x0");
    assert_eq!(format!("{:?}", ur_device_handle_t::NULL), "NULL");
    let desc = format!("{:?}", ur_usm_desc_t::default());
    assert!(desc.contains("stype: UR_STRUCTURE_TYPE_USM_DESC"), "{desc}");
}

#[test]
fn the_model_prints_them_alike() {
    let api = urcts_spec::profile::read(PROFILE).unwrap();
    for raw in 0..300 {
        assert_eq!(api.show_enum("ur_result_t", raw), ur_result_t(raw).to_string());
        assert_eq!(api.show_enum("ur_mem_flags_t", raw), ur_mem_flags_t(raw).to_string());
    }
}

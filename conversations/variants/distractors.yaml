# Tools for the `crowded` variant, by subject. A subject is left out of a scenario that uses any of
# its words. Each tool is [name, description, {parameter: [type, description]}].
- words: [bee, hive, honey, apiary]
  tools:
    - [get_hive_status, Get the weight and brood temperature of a beehive., {hive_id: [string, The hive's id.]}]
    - [list_hives, List the beehives of an apiary., {apiary: [string, The apiary's name.]}]
    - [record_honey_harvest, Record honey taken from a beehive., {hive_id: [string, The hive's id.], kilograms: [number, The amount taken.]}]
    - [schedule_hive_inspection, Schedule a beekeeper's inspection of a hive., {hive_id: [string, The hive's id.], date: [string, The day of the visit.]}]
- words: [kiln, pottery, ceramic, glaze, clay]
  tools:
    - [start_kiln_firing, Start firing a pottery kiln., {kiln_id: [string, The kiln's id.], cone: [integer, The pyrometric cone to reach.]}]
    - [cancel_kiln_firing, Stop a pottery kiln and let it cool., {kiln_id: [string, The kiln's id.]}]
    - [search_glazes, Search a pottery studio's glazes., {query: [string, A glaze's colour or finish.]}]
    - [update_clay_batch, Update the moisture reading of a batch of clay., {batch_id: [string, The batch's id.], percent: [number, The moisture.]}]
- words: [telescope, observatory, astronomy, dome, galaxy, nebula]
  tools:
    - [point_telescope, Point the observatory's telescope at a catalogued object., {designation: [string, The object's catalogue number.]}]
    - [set_dome_shutter, Open or close the observatory's dome., {open: [boolean, Whether to open it.]}]
    - [get_telescope_log, Get the telescope's exposures of one night., {date: [string, The evening on which the night began.]}]
    - [delete_dark_frame, Delete a calibration frame of the telescope's camera., {frame_id: [string, The frame's id.]}]
- words: [fossil, specimen, museum, palaeontology, paleontology]
  tools:
    - [search_fossils, Search a museum's fossil collection., {query: [string, A genus or a rock formation.]}]
    - [get_fossil_record, Get the accession record of a museum's fossil., {accession_id: [string, The accession number.]}]
    - [move_fossil_to_drawer, Record that a fossil is now in another drawer., {accession_id: [string, The accession number.], drawer: [string, The drawer's label.]}]
    - [create_fossil_label, Create the exhibition label of a fossil., {accession_id: [string, The accession number.], text: [string, The label's text.]}]
- words: [canal, sluice, weir, barge, boat]
  tools:
    - [get_canal_level, Get the water level in a stretch of canal., {stretch_id: [string, The stretch's id.]}]
    - [set_sluice_opening, Set how far a canal's sluice is open., {sluice_id: [string, The sluice's id.], percent: [integer, The opening.]}]
    - [list_moored_barges, List the barges moored in a canal basin., {basin: [string, The basin's name.]}]
    - [report_weir_blockage, Report debris that blocks a weir., {weir_id: [string, The weir's id.], description: [string, What was seen.]}]
- words: [loom, weave, weaving, warp, yarn, textile]
  tools:
    - [get_loom_status, Get the progress of a weaving mill's loom., {loom_id: [string, The loom's id.]}]
    - [send_pattern_to_loom, Send a weaving pattern to a loom., {loom_id: [string, The loom's id.], pattern_id: [string, The pattern's id.]}]
    - [set_warp_tension, Set the tension of a loom's warp., {loom_id: [string, The loom's id.], newtons: [number, The tension.]}]
    - [find_weaving_pattern, Find a pattern in a weaving mill's archive., {name: [string, The pattern's name.]}]
- words: [seismic, seismometer, earthquake, quake, tremor]
  tools:
    - [list_seismometers, List the seismometers of a research network., {network: [string, The network's code.]}]
    - [get_seismometer_trace, Get a seismometer's raw trace., {station: [string, The station's code.], start: [string, When the trace begins.]}]
    - [calibrate_seismometer, Run a seismometer's calibration pulse., {station: [string, The station's code.]}]
    - [update_seismometer_gain, Change the gain of a seismometer's amplifier., {station: [string, The station's code.], gain: [integer, The new gain.]}]
- words: [sheep, ewe, lamb, flock, fleece, livestock, farm]
  tools:
    - [find_sheep, Find a sheep in the flock register., {ear_tag: [string, The number on its ear tag.]}]
    - [add_lamb, Add a newborn lamb to the flock register., {ewe_tag: [string, The mother's ear tag.], date: [string, The day of birth.]}]
    - [transfer_flock, Record a flock's move to another pasture., {flock_id: [string, The flock's id.], pasture: [string, The pasture's name.]}]
    - [get_fleece_grade, Get the grade given to a sheep's last fleece., {ear_tag: [string, The number on its ear tag.]}]
- words: [cheese, rind, dairy, curd]
  tools:
    - [list_cheese_wheels, List the wheels ripening in a dairy's cellar., {cellar: [string, The cellar's name.]}]
    - [record_rind_wash, Record that a wheel of cheese was washed., {wheel_id: [string, The wheel's id.]}]
    - [check_curd_acidity, Read the pH of the curd in a dairy's vat., {vat_id: [string, The vat's id.]}]
    - [remove_cheese_wheel, Take a wheel of cheese off the ripening list., {wheel_id: [string, The wheel's id.], reason: [string, Why it is taken off.]}]
- words: [glacier, ice, borehole, snow]
  tools:
    - [search_ice_cores, Search an archive of glacier ice cores., {query: [string, A drilling site or an expedition.]}]
    - [request_ice_core_sample, Request a laboratory sample of an ice core., {core_id: [string, The core's id.], depth: [number, The depth in metres.]}]
    - [get_glacier_stake, Get the latest reading of a survey stake on a glacier., {stake_id: [string, The stake's id.]}]
    - [close_borehole, Mark a glacier borehole as abandoned., {borehole_id: [string, The borehole's id.]}]

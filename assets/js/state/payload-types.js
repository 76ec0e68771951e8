// The JSON that Python sends to the page. components/views/payload_types.py documents these types,
// and tests/unit/test_payload_contract.py holds the two together.

/**
 * @typedef {object} Figure
 * @property {Trace[]} data
 * @property {Record<string, any>} layout
 */

/** @typedef {Record<string, any>} Trace */

/** @typedef {Record<string, string>} Settings */

/** @typedef {Record<string, string[]>} SliderValues */

/**
 * @typedef {object} FigurePayload
 * @property {Trace[]} data
 * @property {Record<string, any>} layout
 * @property {string} title
 * @property {string} description
 */

/**
 * @typedef {object} AnswerPayload
 * @property {string} label
 * @property {Settings} settings
 */

/**
 * @typedef {object} QuestionPayload
 * @property {string} message
 * @property {AnswerPayload[]} answers
 */

/**
 * @typedef {object} PreviewPayload
 * @property {string[]} column_names
 * @property {string[][]} rows
 * @property {string[]} sheet_names
 */

/**
 * @typedef {object} InterpretationPayload
 * @property {string} source
 * @property {string | null} sheet
 * @property {string} row_counts
 * @property {Record<string, string[]>} roles
 * @property {string} model
 * @property {string[]} unused
 * @property {QuestionPayload[]} notes
 * @property {PreviewPayload} preview
 */

/**
 * @typedef {object} ViewPayload
 * @property {string} link
 * @property {string} pin
 * @property {boolean} is_pinned
 * @property {Settings} settings
 * @property {Settings} fitted
 * @property {Settings} fitted_rounded
 * @property {Record<string, string[]>} presets
 * @property {string[]} hidden_params
 * @property {SliderValues} slider_values
 * @property {FigurePayload[]} figures
 * @property {boolean} is_wide
 * @property {Record<string, string>} readouts
 * @property {number[]} bar_fractions
 * @property {string} summary
 * @property {InterpretationPayload | null} interpretation
 */

/**
 * @typedef {object} FigureDiff
 * @property {Record<string, any>} changes
 * @property {(Trace | null)[] | null} traces
 */

/**
 * @typedef {object} PayloadDiff
 * @property {Record<string, any>} changes
 * @property {FigureDiff[]} figures
 */

/**
 * @typedef {object} PrefetchBatch
 * @property {ViewPayload | null} base
 * @property {PayloadDiff[]} diffs
 */

/**
 * @typedef {object} StepPayload
 * @property {string} name
 * @property {string} title
 * @property {string} text_html
 * @property {string} equation_html
 * @property {string} question
 * @property {string[]} answers
 * @property {number} correct_answer_index
 * @property {Settings} settings
 * @property {Settings | null} question_settings
 * @property {number} focus
 */

/**
 * @typedef {object} InitialState
 * @property {string} lab
 * @property {string} title
 * @property {number} navigation_id
 * @property {string} build_hash
 * @property {ViewPayload} payload
 * @property {SliderValues} slider_values
 * @property {Settings} display_options
 * @property {StepPayload[]} steps
 * @property {string[]} notices
 */

/**
 * @typedef {object} LoadedDataset
 * @property {string} json
 * @property {string | null} export_json
 * @property {InterpretationPayload} interpretation
 */

/**
 * @typedef {object} UploadResponse
 * @property {LoadedDataset | null} dataset
 * @property {QuestionPayload | null} question
 * @property {PreviewPayload | null} preview
 */

/**
 * @typedef {object} ExportResponse
 * @property {string} file_name
 * @property {string} media_type
 * @property {string} [text]
 * @property {Figure} [figure]
 * @property {number} [scale]
 */

/**
 * @typedef {object} ErrorResponse
 * @property {string} error
 */

/**
 * @typedef {object} BuildMismatchResponse
 * @property {boolean} build_mismatch
 */

/**
 * @typedef {object} StandaloneState
 * @property {PrefetchBatch} batch
 * @property {string[]} slider_values
 * @property {Record<string, any>} plotly_config
 */

export {};

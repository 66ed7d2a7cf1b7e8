//! The allow-list for FHIR: the resources, and the names of the elements that may stay.
//!
//! An element that is not listed is left out with all that it holds. That covers narrative,
//! extensions, `meta`, notes, `display` and `text`, the data of attachments, and positions.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// It holds only other elements, or `true` or `false`.
    Group,
    Identifier,
    Name,
    Organization,
    Street,
    State,
    Time,
    Word,
    Code,
    Unit,
    Number,
    Reference,
    /// What its value means depends on where it is.
    ByPlace,
}

const RESOURCES: &str = "Account ActivityDefinition AdverseEvent AllergyIntolerance Appointment \
    AppointmentResponse AuditEvent Basic Binary BodyStructure Bundle CarePlan CareTeam ChargeItem \
    Claim ClaimResponse ClinicalImpression Communication CommunicationRequest Composition \
    Condition Consent Contract Coverage CoverageEligibilityRequest CoverageEligibilityResponse \
    DetectedIssue Device DeviceMetric DeviceRequest DeviceUseStatement DiagnosticReport \
    DocumentManifest DocumentReference Encounter Endpoint EnrollmentRequest EnrollmentResponse \
    EpisodeOfCare ExplanationOfBenefit FamilyMemberHistory Flag Goal Group GuidanceResponse \
    HealthcareService ImagingStudy Immunization ImmunizationEvaluation ImmunizationRecommendation \
    InsurancePlan Invoice Linkage List Location MeasureReport Media Medication \
    MedicationAdministration MedicationDispense MedicationRequest MedicationStatement \
    MessageHeader MolecularSequence NutritionOrder Observation OperationOutcome Organization \
    OrganizationAffiliation Parameters Patient PaymentNotice PaymentReconciliation Person \
    PlanDefinition Practitioner PractitionerRole Procedure Provenance Questionnaire \
    QuestionnaireResponse RelatedPerson RequestGroup ResearchStudy ResearchSubject RiskAssessment \
    Schedule ServiceRequest Slot Specimen Subscription Substance SupplyDelivery SupplyRequest Task \
    VisionPrescription";

const GROUPS: &str = "accessionIdentifier account active activity actor additive address agent \
    answer appointment appointmentType asserter assigner attachment attester author \
    authorizingPrescription basedOn batch beneficiary bodySite clinicalStatus coding collection \
    collector communication component conclusionCode condition contact contained container \
    content context coverage custodian denominator destination detail device diagnosis \
    dischargeDisposition admitSource dispenseRequest dosage dosageInstruction dose doseAndRate \
    encounter enterer entity entry episodeOfCare evidence facility focus for form \
    generalPractitioner groupIdentifier guarantor hasMember derivedFrom high hospitalization \
    identifier individual informant ingredient insurance insurer interpretation issue item \
    length link location low managingOrganization manifestation maritalStatus masterIdentifier \
    member net numerator onBehalfOf organization other owner parameter parent part partOf \
    participant party patient payor performer physicalType policyHolder practitioner preferred \
    primarySource protocolApplied provider qualification quantity reaction reasonCode receiver \
    recorder referenceRange relationship repeat request requester requisition resource response \
    result resultsInterpreter route schedule section sender serviceCategory serviceProvider \
    serviceType site slot source specialty specimen statusReason subject subscriber substance \
    substitution supportingInfo target telecom timing unitPrice vaccineCode verificationStatus \
    who dataAbsentReason age amount";

const LISTS: [(Rule, &str); 13] = [
    (Rule::Group, GROUPS),
    (
        Rule::Identifier,
        "id linkId lotNumber serialNumber subscriberId dependent",
    ),
    (Rule::Name, "family given city"),
    (Rule::Organization, "name"),
    (Rule::Street, "line"),
    (Rule::State, "state country"),
    (
        Rule::Time,
        "authored authoredOn created creation date end issued lastOccurrence recorded \
        received sent start started time timestamp whenHandedOver whenPrepared",
    ),
    (
        Rule::Word,
        "category class contentType criticality docStatus gender intent mode outcome \
        priority required role severity status use",
    ),
    (Rule::Code, "currency language comparator"),
    (Rule::Unit, "unit durationUnit periodUnit"),
    (
        Rule::Number,
        "count duration frequency minutesDuration numberOfRepeatsAllowed period rank \
        sequence total",
    ),
    (Rule::Reference, "reference fullUrl url ifNoneExist"),
    (
        Rule::ByPlace,
        "resourceType code system value type method postalCode endpoint",
    ),
];

/// An element with a choice of types is one of these, followed by the name of a type.
const CHOICES: &str = "abatement allowed asNeeded birth born bounds collected deceased dose \
    doseNumber effective enter entered event expiration item manufacture medication multipleBirth \
    occurred occurrence onset performed product rate reason received recorded reported scheduled \
    serviced timing validity value billable diagnosis procedure";

const CHOICE_TYPES: [(Rule, &str); 4] = [
    (
        Rule::Group,
        "Address Age Attachment Boolean CodeableConcept Coding ContactPoint Duration \
        HumanName Identifier Money Period Quantity Range Ratio Reference Timing",
    ),
    (Rule::Time, "Date DateTime Instant Time"),
    (Rule::Number, "Decimal Integer PositiveInt"),
    (Rule::Code, "Code"),
];

static RULES: LazyLock<HashMap<String, Rule>> = LazyLock::new(|| {
    let each = |(rule, names): (Rule, &'static str)| names.split(' ').map(move |it| (it, rule));
    let mut rules = HashMap::from([("valueString".to_owned(), Rule::ByPlace)]);
    for (kind, rule) in CHOICE_TYPES.into_iter().flat_map(each) {
        rules.extend(
            CHOICES
                .split(' ')
                .map(|name| (format!("{name}{kind}"), rule)),
        );
    }
    let listed = LISTS.into_iter().flat_map(each);
    rules.extend(listed.map(|(name, rule)| (name.to_owned(), rule)));
    rules
});

pub fn of_element(name: &str) -> Option<Rule> {
    RULES.get(name).copied()
}

pub fn is_resource(name: &str) -> bool {
    RESOURCES.split(' ').any(|known| known == name)
}

#[cfg(test)]
pub fn element_names() -> Vec<&'static str> {
    let mut names = Vec::from_iter(RULES.keys().map(String::as_str));
    names.sort_unstable();
    names
}
